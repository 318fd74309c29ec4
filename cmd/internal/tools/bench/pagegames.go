package main

import (
	"context"
	"fmt"
)

const pageGames = "cmd/internal/e2e/pagegames"

func (*bench) pageBytes(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, pageGames, "Bytes", "-benchtime=1x")
	ours, theirs, script := f.get("Bytes gzip-KB"), f.get("Bytes rrweb-KB"), f.get("Bytes script-KB")
	return result{fmt.Sprintf("**1/%.0f**: %.1f KB against %.0f KB (%.0f KB before gzip; %.0f moves, %.0f games); the script %.1f KB",
		theirs/ours, ours, theirs, f.get("Bytes plain-KB"), f.get("Bytes moves"), f.get("Bytes games"), script),
		theirs >= 50*ours && ours < 12 && script <= 20}, f.err
}

func (*bench) pageFrame(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, pageGames, "Frame", "-benchtime=1x")
	share := f.get("Frame %")
	return result{fmt.Sprintf("**%.1f%%**; %.1f%% at 4x CPU throttle", share, f.get("Frame slowed-%")), share <= 3}, f.err
}

func (*bench) pageRerun(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, pageGames, "Rerun", "-benchtime=3x")
	r := result{holds: true}
	for _, game := range []string{"starfall", "bricks"} {
		times := f.get("Rerun/" + game + " times")
		r.add(times >= 10, "%s **%.0fx** (%.0f steps)", game, times, f.get("Rerun/"+game+" steps"))
	}
	return r, f.err
}
