// Command verify reruns the recordings on standard input with the compiled-in
// rules, and prints the processor that it was built for and each one's last hash.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"

	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/replay"
)

func main() {
	fmt.Println(runtime.GOARCH)
	e := replay.Native(games.All()...)
	for reader := replay.NewReader(os.Stdin); ; {
		recording, err := reader.Recording()
		if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		result, err := replay.Rerun(context.Background(), e, recording, replay.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %016x\n", result.Verdict, result.Hash)
	}
}
