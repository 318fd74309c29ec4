package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

func (b *bench) cores(ctx context.Context) (result, error) {
	if runtime.NumCPU() < 2 {
		return result{}, errors.New("this machine has one core")
	}
	h, err := b.history(ctx, smallTurns)
	if err != nil {
		return result{}, err
	}
	folder, count := filepath.Join(b.dir, "games"), b.scaled(8000)
	err = os.MkdirAll(folder, 0o700)
	for n := 0; n < count && err == nil; n++ {
		err = os.WriteFile(filepath.Join(folder, fmt.Sprint(n, ".jsonl")), b.games[n%len(b.games)].whole(n), 0o600)
	}
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	for _, c := range []struct {
		name  string
		games int
		args  []string
	}{
		{"`verify` of a folder", count, []string{"verify", folder}},
		{"`impact` of a database", h.games, []string{"impact", "--db", h.path}},
	} {
		on := func(cores int) func() error {
			return func() error {
				p := b.command(ctx, c.args...)
				p.Env = append(p.Env, fmt.Sprint("GOMAXPROCS=", cores))
				_, err := p.run()
				return err
			}
		}
		// A shared machine's speed drifts from one minute to the next, so only neighbouring runs are compared.
		var ratios, rates []float64
		for range 9 {
			took, err := interleave(1, on(1), on(2))
			if err != nil {
				return r, err
			}
			ratios, rates = append(ratios, ms(took[0])/ms(took[1])), append(rates, float64(c.games)/took[1].Seconds())
		}
		ratio := median(ratios)
		r.add(ratio >= 1.7, "%s **%.2fx**, %.0f games a second", c.name, ratio, median(rates))
	}
	return r, nil
}
