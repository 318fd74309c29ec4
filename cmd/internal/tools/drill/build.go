package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// overlay holds files, by their paths in the repository, that the go command is
// to see in place of what is there.
type overlay map[string]string

// goCommand runs the go command. The overlay goes in GOFLAGS, so that it also
// holds for any go command that this one starts.
func (o overlay) goCommand(ctx context.Context, args ...string) (stdout []byte, err error) {
	return o.goCommandWith(ctx, nil, args...)
}

// goCommandWith is [overlay.goCommand] with more variables in the environment.
func (o overlay) goCommandWith(ctx context.Context, variables []string, args ...string) (stdout []byte, err error) {
	dir, err := os.MkdirTemp("", "tidemark-overlay")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	replace := map[string]string{}
	for path, text := range o {
		inRepository, absErr := filepath.Abs(path)
		replace[inRepository] = filepath.Join(dir, strconv.Itoa(len(replace)))
		err = errors.Join(err, absErr, os.WriteFile(replace[inRepository], []byte(text), 0o600))
	}
	list, listErr := json.Marshal(map[string]any{"Replace": replace})
	listPath := filepath.Join(dir, "overlay.json")
	if err = errors.Join(err, listErr, os.WriteFile(listPath, list, 0o600)); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env = append(os.Environ(), "GOFLAGS="+os.Getenv("GOFLAGS")+" '-overlay="+listPath+"'")
	cmd.Env = append(cmd.Env, variables...)
	return output(cmd)
}

// output runs a command. Exit status 1, which is a finding or a failed test, is an
// error only if the command printed no result.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil && (len(stdout) == 0 || cmd.ProcessState.ExitCode() != 1) {
		return nil, fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	return stdout, nil
}

// program is the path of a tidemark binary.
type program string

// buildProgram builds tidemark in a folder. With faulty sources it builds the
// engine module from them too.
func buildProgram(ctx context.Context, dir string, faulty overlay) (program, error) {
	if len(faulty) > 0 {
		path := filepath.Join(dir, "engine.wasm")
		if _, err := faulty.goCommand(ctx, "run", "./cmd/internal/tools/buildengine", "-o", path); err != nil {
			return "", err
		}
		module, err := os.ReadFile(path)
		if err != nil {
			return "", err
		}
		faulty = maps.Clone(faulty)
		faulty["web/engine.wasm"] = string(module)
	}
	path := filepath.Join(dir, "tidemark.exe")
	_, err := faulty.goCommand(ctx, "build", "-ldflags=-w", "-o", path, "./cmd/tidemark")
	return program(path), err
}

func (p program) command(ctx context.Context, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, string(p), args...)
}

// lastJSON runs a command with --json and decodes its last line.
func (p program) lastJSON(ctx context.Context, result any, args ...string) error {
	stdout, err := output(p.command(ctx, append(args, "--json")...))
	if err != nil {
		return err
	}
	stdout = bytes.TrimSpace(stdout)
	return json.Unmarshal(stdout[bytes.LastIndexByte(stdout, '\n')+1:], result)
}
