package store

import (
	"context"
	"database/sql"
	"encoding/hex"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store/pack"
	"github.com/tidemark-replay/tidemark/replay"
)

// Summary is what is known of a recording without reading its lines. Its text
// comes from the client.
type Summary struct {
	// Seq is the number by which other tables refer to the recording. It is
	// never used twice.
	Seq  int64
	ID   string
	Game string
	Seed uint64
	// Level is the level's name. For a game's default level it is empty until
	// the first rerun.
	Level string
	// Build and Player are empty if the start line has none.
	Build, Player         string
	Bot, Release, Sandbox string
	Device, Browser       string
	// Environment is never empty, and there are only so many. User is the last that its lines name, if any.
	Environment, User string
	// Received is when the first line came, and Updated the latest.
	Received, Updated time.Time
	// Lines counts those after the start line, and Reports the report lines.
	Lines, Reports int
	// Bytes is the length of its text.
	Bytes int64
	// Client is who began it.
	Client Client
	// Ended says that the end line has come.
	Ended bool
	// LastTick is the latest tick of its lines.
	LastTick int64
	// Outdated says that its verdict comes from a release that made no turn tables.
	Outdated bool
	Judgement
}

// Judgement is what a recording's last rerun found.
type Judgement struct {
	// Verdict is [Pending] before the first rerun.
	Verdict replay.Verdict
	// Judged is how many lines the rerun had.
	Judged int
	// Outcome is empty for an unfinished game.
	Outcome engine.Outcome
	Turns   int
	Score   int64
	Ticks   int64
	// BadTurn and BadTick say where a failed recording first went wrong.
	BadTurn int
	BadTick int64
	// Sentence says what went wrong, or why the recording is unchecked.
	Sentence string
}

// Pending is the verdict of a recording that has not been rerun yet.
const Pending replay.Verdict = "pending"

// Unfinished is the outcome by which a [Filter] asks for games that have none.
const Unfinished engine.Outcome = "unfinished"

const summaryColumns = `seq, id, game, seed, level, build, player, bot, release, sandbox, device, browser, received, updated,
	lines, reports, ended, verdict, judged, outcome, turns, score, ticks, bad_turn, bad_tick, sentence, last_tick, bytes, client, environment, user_id, ` + outdated

type scanner interface{ Scan(...any) error }

func (s *Summary) scan(row scanner, more ...any) error {
	var id, build, player []byte
	var seed, received, updated int64
	err := row.Scan(append([]any{&s.Seq, &id, &s.Game, &seed, &s.Level, &build, &player, &s.Bot, &s.Release, &s.Sandbox,
		&s.Device, &s.Browser, &received, &updated, &s.Lines, &s.Reports, &s.Ended,
		&s.Verdict, &s.Judged, &s.Outcome, &s.Turns, &s.Score, &s.Ticks, &s.BadTurn, &s.BadTick, &s.Sentence, &s.LastTick,
		&s.Bytes, &s.Client, &s.Environment, &s.User, &s.Outdated}, more...)...)
	s.ID, s.Build, s.Player = hex.EncodeToString(id), hex.EncodeToString(build), hex.EncodeToString(player)
	s.Seed, s.Received, s.Updated = uint64(seed), Moment(received), Moment(updated)
	return err
}

func scanSummary(rows *sql.Rows, s *Summary) error { return s.scan(rows) }

func (s *Summary) names() pack.Names { return pack.Names{ID: s.ID, Build: s.Build, Player: s.Player} }

// Summary returns a recording's summary, or [ErrNotFound].
func (s *Store) Summary(ctx context.Context, id string) (Summary, error) {
	list, err := Collect(ctx, s.reader, scanSummary, `SELECT `+summaryColumns+` FROM recordings WHERE id = $1`, nameBytes(id))
	if err != nil {
		return Summary{}, err
	} else if len(list) == 0 {
		return Summary{}, ErrNotFound
	}
	return list[0], nil
}

// nameBytes returns a hexadecimal name as it is stored. For anything else it
// returns null, which equals nothing.
func nameBytes(name string) any {
	if b, err := hex.DecodeString(name); err == nil && len(b) > 0 {
		return b
	}
	return nil
}

// label makes a client's text fit for a column. The recording keeps all of it.
func label(text string, maxBytes int) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), "\x00", "\ufffd")
}

// Moment returns a stored time, which is in milliseconds since 1970. The zero time is stored as 0.
func Moment(ms int64) time.Time {
	if ms == 0 {
		return time.Time{}
	}
	return time.UnixMilli(ms).UTC()
}

func toMillis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// SeqsOf returns the Seq of each recording, in order. It is never nil, so as [Filter.Seqs] it never chooses all.
func SeqsOf(recordings []Summary) []int64 {
	seqs := make([]int64, len(recordings))
	for i := range recordings {
		seqs[i] = recordings[i].Seq
	}
	return seqs
}
