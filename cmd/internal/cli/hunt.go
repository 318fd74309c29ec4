package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/debug/hunt"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/terminal"
	"github.com/tidemark-replay/tidemark/replay"
)

type huntFlags struct {
	engines                   engines
	game, level, against, out string
	time                      time.Duration
	steps                     int64
	seed                      uint64
	from, reach, avoid        []string
	asJSON                    bool
	// first is the path of the first script that was written.
	first string
}

func huntCommand() *cobra.Command {
	var f huntFlags
	cmd := &cobra.Command{
		Use:   "hunt --game GAME --out DIR",
		Short: "Search a game for broken invariants and panics",
		Long: `Hunt fuzzes a game, and needs no bot written for it. It keeps each state that shows
something new, and explores from there with odd timings and extreme arguments.
It writes a shrunk script for each fault, and says what it never reached.

It uses every core. The same --seed and --steps give the same hunt on any machine.
The exit status is 1 if it found a fault, met a condition of --reach, or could not
make part of its search.`,
		Example: `  tidemark hunt --game marshfall --out faults
  tidemark hunt --game sweep --engine sweep.wasm --against old.wasm --time 5m --out faults
  tidemark hunt --game rail --from games --reach 'facts.combo >= 4' --out found`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	flags := cmd.Flags()
	f.engines.moduleFlags(cmd, "the rules to search")
	flags.StringVar(&f.against, "against", "", "a second build, named as for --engine; a game that goes differently on it is a fault")
	flags.StringVar(&f.game, "game", "", "the game to search")
	flags.StringVar(&f.level, "level", "", "a built-in level's name, or a level's file (default: all the built-in ones)")
	flags.StringVar(&f.out, "out", "", "the folder for the scripts")
	flags.DurationVar(&f.time, "time", time.Minute, "how long to search")
	flags.Int64Var(&f.steps, "steps", 0, "stop after this many inputs and waits; there is then no time limit unless --time is given")
	flags.Uint64Var(&f.seed, "seed", 0, "the seed of the search (default: a random one)")
	flags.StringArrayVar(&f.from, "from", nil, "a file or folder of recordings whose positions are further starting points; may be repeated")
	flags.StringArrayVar(&f.reach, "reach", nil, `search for a turn that meets this condition, written as for "tidemark query"; may be repeated`)
	flags.StringArrayVar(&f.avoid, "avoid", nil, "do not search past a turn that meets this condition; may be repeated")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func (f *huntFlags) run(cmd *cobra.Command) error {
	switch {
	case f.game == "":
		return errors.New("say which game to search with --game NAME")
	case f.out == "":
		return errors.New("say where to write the scripts with --out DIR")
	case f.time <= 0 || f.steps < 0:
		return errors.New("--time and --steps must be above 0")
	}
	if err := f.engines.open(cmd); err != nil {
		return err
	}
	defer f.engines.close()
	h, err := f.hunt(cmd)
	if err == nil {
		err = os.MkdirAll(f.out, 0o755)
	}
	if err != nil {
		return err
	}
	progress := terminal.NewProgress(cmd.ErrOrStderr(), "steps", -1)
	h.OnRound = func(steps int64) { progress.Add(int(steps)) }
	h.OnFault = func(fault *hunt.Fault) error {
		progress.Clear()
		return f.write(cmd.OutOrStdout(), fault)
	}
	began := time.Now()
	report, err := h.Run(cmd.Context())
	progress.Close()
	if err != nil && cmd.Context().Err() == nil {
		return err
	}
	if err := errors.Join(f.print(cmd.OutOrStdout(), h, &report, time.Since(began)), err); err != nil || report.Faults+len(report.Unconfirmed)+len(report.Obstacles) == 0 {
		return err
	}
	return errFinding
}

// hunt makes the search that the flags describe.
func (f *huntFlags) hunt(cmd *cobra.Command) (h *hunt.Hunt, err error) {
	h = &hunt.Hunt{Game: gameName(f.game), Seed: f.seed, Steps: f.steps, Time: f.time}
	if !cmd.Flags().Changed("seed") {
		h.Seed = rand.Uint64N(1_000_000)
	}
	if f.steps > 0 && !cmd.Flags().Changed("time") {
		h.Time = 0
	}
	e, info, _, err := f.engines.forGameFlag(cmd.Context(), h.Game)
	if err != nil {
		return nil, err
	}
	h.Engine = e
	levels, err := loadLevels(cmd, e, info, f.level, nil)
	if err != nil {
		return nil, err
	}
	for _, level := range levels {
		h.Levels = append(h.Levels, level.Level)
	}
	if h.Reach, err = parseConditions("reach", f.reach); err != nil {
		return nil, err
	} else if h.Avoid, err = parseConditions("avoid", f.avoid); err != nil {
		return nil, err
	} else if h.Against, err = f.otherBuild(cmd, h.Game); err != nil {
		return nil, err
	}
	h.From, err = f.recordings(cmd, h)
	return h, err
}

func parseConditions(flag string, sources []string) (conditions []*hunt.Condition, _ error) {
	for _, source := range sources {
		c, err := hunt.ParseCondition(source)
		if wrong, ok := errors.AsType[*expression.Error](err); ok {
			return nil, pointAt(flag, source, wrong)
		}
		conditions = append(conditions, c)
	}
	return conditions, nil
}

// otherBuild returns nil without --against.
func (f *huntFlags) otherBuild(cmd *cobra.Command, game string) (replay.Engine, error) {
	if f.against == "" {
		return nil, nil
	}
	other := &engines{enginePath: f.against, db: f.engines.db, stored: f.engines.stored, builds: f.engines.builds}
	if isFolder(f.against) {
		return nil, fmt.Errorf("--against %s is a folder; name a module", f.against)
	} else if err := other.choose(cmd.Context()); err != nil {
		return nil, errors.New(strings.Replace(err.Error(), "--engine", "--against", 1))
	} else if other.chosen == nil || replay.Describe(other.chosen, game) == nil {
		return nil, fmt.Errorf("--against: that build has no module of the game %q", game)
	}
	return other.chosen, nil
}

// recordings returns the games of --from that the engine can play.
func (f *huntFlags) recordings(cmd *cobra.Command, h *hunt.Hunt) (recordings []*replay.Recording, _ error) {
	const most = 1000
	for job := range fileJobs(f.from, nil) {
		for l := range job {
			if l.err != nil && !l.cutOff() {
				return nil, fmt.Errorf("--from: %w", l.err)
			} else if l.recording.Start.Game != h.Game {
				continue
			}
			if _, err := replay.Rerun(cmd.Context(), h.Engine, l.recording, replay.Options{SkipInvariants: true}); err != nil {
				warn(cmd, "%v; it is left out", inFile(l.path, err))
				continue
			}
			recordings = append(recordings, l.recording)
			if len(recordings) == most {
				warn(cmd, "--from: only the first %d games are used", most)
				return recordings, nil
			}
		}
	}
	if f.from != nil && recordings == nil {
		return nil, fmt.Errorf("--from has no game of %s that these rules can play", h.Game)
	}
	return recordings, nil
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// write saves a fault's script under a name made of its cause. It replaces no other script.
func (f *huntFlags) write(out io.Writer, fault *hunt.Fault) error {
	const mostLetters = 70
	name := notInName.ReplaceAllString(strings.ToLower(fault.Script.Start.Game+" "+string(fault.Kind)+" "+fault.Cause), "-")
	name = strings.Trim(name[:min(len(name), mostLetters)], "-")
	var script bytes.Buffer
	_, _ = fault.Script.WriteTo(&script) // a buffer takes everything
	path := filepath.Join(f.out, name+".jsonl")
	for n := 2; holdsOther(path, script.Bytes()); n++ {
		path = filepath.Join(f.out, fmt.Sprintf("%s_%d.jsonl", name, n))
	}
	if err := writeWhole(path, func(w io.Writer) error {
		_, err := script.WriteTo(w)
		return err
	}); err != nil {
		return err
	}
	f.first = cmp.Or(f.first, path)
	if fault.Kind == replay.Divergence {
		fault.About += ", where the script expects what --against gives"
	}
	if f.asJSON {
		return printJSON(out, map[string]any{"type": "fault", "kind": fault.Kind, "cause": fault.Cause, "about": fault.About,
			"file": path, "inputs": fault.Inputs(), "steps": fault.Steps})
	}
	_, err := fmt.Fprintf(out, "%s: %s (%s)\n", terminal.Safe(path), terminal.Safe(fault.About), count(fault.Inputs(), "input"))
	return err
}

func holdsOther(path string, text []byte) bool {
	held, err := os.ReadFile(path)
	return err == nil && !bytes.Equal(held, text)
}

func (f *huntFlags) print(out io.Writer, h *hunt.Hunt, report *hunt.Report, took time.Duration) error {
	if f.asJSON {
		return printJSON(out, struct {
			Type string `json:"type"`
			Seed uint64 `json:"seed,string"`
			*hunt.Report
		}{"result", h.Seed, report})
	}
	for _, what := range report.Unconfirmed {
		fmt.Fprintf(out, "only after a restored state, so the state may lack a field (see \"tidemark engine check\"): %s\n", terminal.Safe(what))
	}
	for _, what := range report.Obstacles {
		fmt.Fprintln(out, terminal.Safe(what))
	}
	for _, what := range report.Never {
		fmt.Fprintf(out, "never reached: %s\n", terminal.Safe(what))
	}
	_, err := fmt.Fprintf(out, "%s in %s, with %s and %s kept; --seed %d --steps %d repeats it\n", count(report.Faults, "finding"),
		took.Round(time.Second/10), count(report.Turns, "turn"), count(report.States, "state"), h.Seed, report.Steps)
	if err != nil || f.first == "" {
		return err
	}
	_, err = fmt.Fprintf(out, `
Next, to see its inputs, and to make a Go test of it:
  tidemark replay %[1]s
  tidemark test %[1]s
To watch it, drop the file on the dashboard of a server that runs these rules.
`, terminal.Safe(f.firstWithEngine()))
	return err
}

// firstWithEngine returns the arguments that run the first script on the rules that were searched.
func (f *huntFlags) firstWithEngine() string {
	args := shellWord(f.first)
	if f.engines.enginePath != "" {
		args += " --engine " + shellWord(f.engines.enginePath)
	} else if builtin.Stale() && replay.Describe(builtin.Native(), gameName(f.game)) != nil {
		args += " --engine native"
	}
	if f.engines.dbPath != "" {
		args += " --db " + shellWord(store.Name(f.engines.dbPath)) // with no password
	}
	return args
}
