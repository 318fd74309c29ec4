// Command tidemark serves the games and the dashboard, and reruns recordings.
package main

import (
	"os"

	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
