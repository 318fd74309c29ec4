package store

import (
	"context"
	"database/sql"
	"errors"
	"math"

	"github.com/tidemark-replay/tidemark/replay"
)

// equality is a condition that an index on (expression, received) serves in the list's order.
type equality struct {
	expression string
	value      any
	// partial is the condition of the index, if it has one.
	partial string
}

// equalities returns the filter's conditions on game, level, outcome, build, release and environment.
func (f *Filter) equalities() (list []equality) {
	const indexedBuildDigits = 4
	if f.Game != "" {
		list = append(list, equality{expression: "game", value: f.Game})
	}
	if f.Level != "" {
		list = append(list, equality{expression: "level", value: f.Level})
	}
	if len(f.Levels) == 1 {
		list = append(list, equality{expression: "level", value: f.Levels[0]})
	}
	if f.Outcome == Unfinished {
		list = append(list, equality{expression: "outcome", value: ""})
	} else if f.Outcome != "" {
		list = append(list, equality{expression: "outcome", value: string(f.Outcome)})
	}
	if len(f.Build) >= indexedBuildDigits {
		list = append(list, equality{expression: "substr(build, 1, 2)", value: nameBytes(f.Build[:indexedBuildDigits])})
	}
	if f.Release != "" {
		list = append(list, equality{expression: "release", value: f.Release})
	}
	if f.Environment != "" && f.Environment != Production {
		list = append(list, equality{expression: "environment", value: f.Environment, partial: notProduction})
	}
	return list
}

// hasSelectiveIndex reports whether the filter has an indexed condition that few recordings meet.
func (f *Filter) hasSelectiveIndex() bool {
	return f.Seed != nil || f.Seqs != nil || f.IDPrefix != "" || f.Player != "" || f.User != "" ||
		f.Reported || f.Failed || f.Verdict != "" && f.Verdict != replay.Verified
}

// listConditions returns a filter's conditions, written so that a page is read from the
// best index. Left to itself SQLite takes any, since it has no statistics, and PostgreSQL
// reads the whole table by date for a value that is rare or only in old recordings.
func (f *Filter) listConditions(ctx context.Context, q Querier) (*conditions, error) {
	c, equalities := f.conditions(), f.equalities()
	if len(equalities) == 0 || f.hasSelectiveIndex() {
		return c, nil
	}
	best, err := mostSelective(ctx, q, equalities)
	c.useIndex(equalities[best])
	return c, err
}

// useIndex makes the query read an equality's index. It sorts by the expression first, an
// order that no other index has. With = in place of IN, the planner would drop that as constant.
func (c *conditions) useIndex(e equality) {
	c.add(e.expression+" IN (?, ?)", e.value, e.value)
	c.addIf(e.partial != "", e.partial)
	c.sortFirst = e.expression
}

// unindexed wraps a condition so that no index is used for it.
func unindexed(condition string) string { return "COALESCE(" + condition + ", FALSE)" }

// mostSelective returns the position of the condition whose newest matches reach furthest
// back in time, which is the one that skips the most recordings.
func mostSelective(ctx context.Context, q Querier, equalities []equality) (best int, _ error) {
	const sample = "500"
	oldest := int64(math.MaxInt64)
	for i := 0; i < len(equalities) && len(equalities) > 1; i++ {
		var received int64
		var c conditions
		c.useIndex(equalities[i])
		err := q.QueryRowContext(ctx, `SELECT received FROM recordings`+c.where()+c.orderBy(" DESC")+` LIMIT 1 OFFSET `+sample, c.args...).
			Scan(&received)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return i, nil // it has so few matches that reading them all is quick
		case err != nil:
			return 0, classify(err)
		case received < oldest:
			best, oldest = i, received
		}
	}
	return best, nil
}
