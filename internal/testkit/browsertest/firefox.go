package browsertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// firefoxPreferences have Marionette choose a free port, and keep the browser
// from looking up any name.
const firefoxPreferences = `user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// Firefox is a headless Firefox, driven by its Marionette protocol. Its methods
// fail the test when they go wrong.
type Firefox struct {
	t    testing.TB
	conn net.Conn
	in   *bufio.Reader
}

// OpenFirefox starts a Firefox that lasts until the test ends, with any further variables.
func OpenFirefox(t testing.TB, variables ...string) *Firefox {
	t.Helper()
	skipIfShort(t)
	path := testenv.Program(t, "firefox-esr", "firefox")
	profile := t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		t.Fatal(err)
	}
	process := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "480,720")
	process.Env = append(append(os.Environ(), "HOME="+profile), variables...)
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// Asking it to quit, below, lets it stop its own child processes.
		defer time.AfterFunc(10*time.Second, func() { _ = process.Process.Kill() }).Stop()
		_ = process.Wait()
	})

	f := &Firefox{t: t}
	Until(t, "Firefox to listen", func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil && len(port) > 0 {
			f.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return f.conn != nil
	})
	t.Cleanup(func() {
		_, _ = f.exchange("Marionette:Quit", struct{}{})
		f.conn.Close()
	})
	f.in = bufio.NewReader(f.conn)
	if _, err := f.read(); err != nil {
		t.Fatalf("read Firefox's greeting: %v", err)
	}
	f.call("WebDriver:NewSession", struct{}{})
	return f
}

// Go loads an address.
func (f *Firefox) Go(url string) {
	f.t.Helper()
	f.call("WebDriver:Navigate", map[string]any{"url": url})
}

// Back goes to the page before.
func (f *Firefox) Back() {
	f.t.Helper()
	f.call("WebDriver:Back", struct{}{})
}

// Wait waits until a JavaScript expression is truthy.
func (f *Firefox) Wait(expression string) {
	f.t.Helper()
	Until(f.t, expression, func() bool {
		answer := f.call("WebDriver:ExecuteScript", map[string]any{"script": "return !!(" + expression + ")", "args": []any{}})
		return string(answer) == `{"value":true}`
	})
}

// Tap clicks the mouse.
func (f *Firefox) Tap(at Point) {
	f.t.Helper()
	f.call("WebDriver:PerformActions", map[string]any{"actions": []any{map[string]any{
		"type": "pointer", "id": "mouse", "actions": []map[string]any{
			{"type": "pointerMove", "x": int(at.X), "y": int(at.Y)},
			{"type": "pointerDown", "button": 0},
			{"type": "pointerUp", "button": 0},
		},
	}}})
}

// Keys presses each key in turn, and holds it for a time.
func (f *Firefox) Keys(keys string, held time.Duration) {
	f.t.Helper()
	var actions []map[string]any
	for _, key := range keys {
		actions = append(actions, map[string]any{"type": "keyDown", "value": string(key)},
			map[string]any{"type": "pause", "duration": held.Milliseconds()}, map[string]any{"type": "keyUp", "value": string(key)})
	}
	f.call("WebDriver:PerformActions", map[string]any{"actions": []any{map[string]any{"type": "key", "id": "keys", "actions": actions}}})
}

func (f *Firefox) call(command string, params any) json.RawMessage {
	f.t.Helper()
	result, err := f.exchange(command, params)
	if err != nil {
		f.t.Fatalf("Firefox: %s: %v", command, err)
	}
	return result
}

// exchange sends [0, id, command, params] and reads [1, id, error, result].
func (f *Firefox) exchange(command string, params any) (json.RawMessage, error) {
	message, err := json.Marshal([]any{0, 1, command, params})
	if err != nil {
		return nil, err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(message), message); err != nil {
		return nil, err
	}
	if message, err = f.read(); err != nil {
		return nil, err
	}
	var answer [4]json.RawMessage
	if err := json.Unmarshal(message, &answer); err != nil {
		return nil, err
	}
	if string(answer[2]) != "null" {
		return nil, fmt.Errorf("%s", answer[2])
	}
	return answer[3], nil
}

// read returns one message, which follows its length and a colon.
func (f *Firefox) read() ([]byte, error) {
	if err := f.conn.SetDeadline(time.Now().Add(timeout)); err != nil {
		return nil, err
	}
	var length int
	if _, err := fmt.Fscanf(f.in, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(f.in, message)
	return message, err
}
