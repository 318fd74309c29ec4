package pagegames

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

// nodeModule returns the folder of one of the packages that npm ci installs.
func nodeModule(t testing.TB, name string) string {
	t.Helper()
	folder := filepath.Join(testenv.Root(t), "node_modules", name)
	if _, err := os.Stat(folder); err != nil {
		testenv.Missing(t, name+", which npm ci installs")
	}
	return folder
}

func runIn(t testing.TB, folder, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, program), args...)
	cmd.Dir = folder
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// installPackage packs the npm package, and installs it in a project beside some of our own tools.
func installPackage(t testing.TB, project string, others ...string) {
	t.Helper()
	nodeModule(t, "typescript")
	packed, installed := t.TempDir(), filepath.Join(project, "node_modules", "tidemark")
	runIn(t, testenv.Root(t), "npm", "pack", "--silent", "--pack-destination", packed)
	if err := os.MkdirAll(installed, 0o755); err != nil {
		t.Fatal(err)
	}
	runIn(t, installed, "tar", "-xzf", must(filepath.Glob(filepath.Join(packed, "*.tgz")))[0], "--strip-components=1")
	for _, name := range others {
		if err := os.Symlink(nodeModule(t, name), filepath.Join(project, "node_modules", name)); err != nil {
			t.Fatal(err)
		}
	}
}

// buildBricks builds that example with Vite, and returns the folder to deploy.
func buildBricks(t testing.TB) string {
	t.Helper()
	project := t.TempDir()
	for _, name := range []string{"src", "public", "index.html", "package.json"} {
		runIn(t, exampletest.Folder(t, "bricks"), "cp", "-r", name, project)
	}
	installPackage(t, project, "phaser", "vite")
	runIn(t, project, "node", "node_modules/vite/bin/vite.js", "build", "--sourcemap")
	return filepath.Join(project, "dist")
}

func TestThePackageHasTypesAndBundles(t *testing.T) {
	testenv.Slow(t)
	project := t.TempDir()
	installPackage(t, project, "vite")
	for name, text := range map[string]string{
		"index.html": `<script type="module" src="/main.ts"></script>`,
		"main.ts": `import { tidemark } from "tidemark";
			import { loadGame } from "tidemark/host/game.js";
			import { createRecorder, type Recording } from "tidemark/recorder.js";
			const url = "https://tidemark.example/api/v1/recordings";
			const recording: Recording = createRecorder({ url }).start({ game: "g", seed: "1", build: "" });
			loadGame("game.wasm", { seed: "1" }, { url }).then((game) => tidemark.turn({ score: game.status.score + recording.id.length }));
			// @ts-expect-error
			tidemark.end("drawn");
			// @ts-expect-error
			loadGame(42);`,
	} {
		if err := os.WriteFile(filepath.Join(project, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	runIn(t, project, "node", filepath.Join(nodeModule(t, "typescript"), "bin/tsc"), "--noEmit", "--strict", "--module", "preserve", "--target", "es2022", "main.ts")
	runIn(t, project, "node", "node_modules/vite/bin/vite.js", "build")
	wantText(t, string(must(os.ReadFile(must(filepath.Glob(filepath.Join(project, "dist/assets/*.js")))[0]))), "X-Recording-Key", "WebAssembly")
	wantText(t, runIn(t, project, "node", "-p", `fs.readFileSync(require.resolve("tidemark/script.js"), "utf8").slice(0, 40)`), "Tidemark's page script")
}

func TestTheScriptsOwnUnits(t *testing.T) {
	wantText(t, runIn(t, testenv.Root(t), "node", append([]string{"--test", "--test-reporter=tap"},
		must(filepath.Glob(filepath.Join(testenv.Root(t), "web/page/*/*.test.js")))...)...), "# fail 0")
}
