package demo

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	day         = 24 * time.Hour
	historyDays = 42
	// rounds is how many times each game gains players.
	rounds = 11
	// visitors is how many players of the first game only drop in.
	visitors = 90
	// trialPlayers is how many players begin at the level that is on trial.
	trialPlayers = 200
	// releaseDays is the age of the newer of the demo's two releases.
	releaseDays = 7
)

// player is a bot that keeps its id and comes back on later days.
type player struct {
	id     string
	bot    bot.Bot
	device device
	game   *engine.Info
	dice   *rand.Rand
	// level is the built-in level that it has reached.
	level int
	// A player that tours plays every level to its end, won or not.
	tours bool
	// A visitor plays one short game a day, on few days. Visitors are many, to fill the cohorts.
	visits bool
	// inTrial says that it comes once during the trial, for two games. On the newer release, some of those crash.
	inTrial bool
	// entersOnly says that it plays one game to its end, for the leaderboard.
	entersOnly bool
	// troubles befall its first games, one each.
	troubles []trouble
}

// cast returns the players, those that the demo cannot do without first.
func cast(games []engine.Info) (players []*player) {
	bots := []bot.Bot{bot.Casual, bot.Casual, bot.Greedy, bot.Casual, bot.Random, bot.Casual, bot.Casual}
	add := func(game *engine.Info, b bot.Bot) *player {
		dice := rand.New(rand.NewPCG(uint64(len(players)), 0xde30))
		p := &player{id: randomID(dice), bot: b, device: devices[dice.IntN(len(devices))], game: game, dice: dice}
		players = append(players, p)
		return p
	}
	for i := range games {
		p := add(&games[i], bot.Casual)
		p.tours, p.troubles = true, troubles[i%len(troubles)]
	}
	for i := range visitors {
		add(&games[0], []bot.Bot{bot.Casual, bot.Random}[i%2]).visits = true
	}
	for i := range games {
		for range entriesPerGame {
			add(&games[i], bot.Casual).entersOnly = true
		}
		if level := trialIndex(&games[i]); level >= 0 {
			for range trialPlayers {
				p := add(&games[i], bot.Casual)
				p.inTrial, p.level = true, level
			}
		}
	}
	for round := range rounds {
		for i := range games {
			// A game with more levels needs more players to fill its funnel.
			for extra := range 1 + len(games[i].Levels)/6 {
				add(&games[i], bots[(round+extra)%len(bots)])
			}
		}
	}
	return players
}

func randomID(dice *rand.Rand) string { return fmt.Sprintf("%016x%016x", dice.Uint64(), dice.Uint64()) }

func (p *player) chance(percent int) bool { return p.dice.IntN(100) < percent }

// live plays all of the player's games.
func (p *player) live(ctx context.Context, w *world) (recordings []*replay.Recording, err error) {
	for _, at := range p.dates(w.now) {
		var befalls trouble
		if n := len(recordings); n < len(p.troubles) {
			befalls = p.troubles[n]
		} else if p.inTrial && releaseAt(w.now.Sub(at)) == problem.DemoRelease && p.chance(15) {
			befalls = regression
		}
		recording, err := p.play(ctx, w, at, befalls)
		if err != nil {
			return nil, err
		}
		recordings = append(recordings, recording)
	}
	return recordings, nil
}

// dates returns when each game begins: a few in a sitting, on days that grow rarer.
func (p *player) dates(now time.Time) (dates []time.Time) {
	const apart = 7 * time.Minute
	if p.tours {
		// A level whose game is spoilt by a trouble comes round again.
		games := len(p.game.Levels) + len(p.troubles)
		for i := range games {
			dates = append(dates, now.Add(-time.Duration(games-i)*(9*time.Hour+time.Duration(p.dice.IntN(20))*time.Minute)))
		}
		return dates
	}
	if p.visits {
		return p.visitDates(now)
	}
	if p.entersOnly {
		return []time.Time{now.Add(-time.Duration(1+p.dice.IntN(48)) * time.Hour)}
	}
	if p.inTrial {
		first := now.Add(-2*time.Hour - time.Duration(p.dice.Int64N(int64((trialDays-1)*day))))
		return []time.Time{first, first.Add(apart)}
	}
	mostInSitting := 2 + len(p.game.Levels)/3
	for daysAgo := p.dice.IntN(historyDays); daysAgo >= 0; daysAgo -= 1 + p.dice.IntN(2)*p.dice.IntN(5) {
		sitting := now.Add(-time.Duration(daysAgo)*day - time.Hour - time.Duration(p.dice.Int64N(int64(12*time.Hour))))
		for i := range 1 + p.dice.IntN(mostInSitting) {
			dates = append(dates, sitting.Add(time.Duration(i)*apart))
		}
		if p.chance(25) {
			break
		}
	}
	return dates
}

// visitDates returns a first day, and some of the days on which cohorts look for a player's return.
func (p *player) visitDates(now time.Time) []time.Time {
	first := now.Add(-time.Duration(1+p.dice.IntN(historyDays/3)*3)*day - time.Duration(p.dice.Int64N(int64(12*time.Hour))))
	dates := []time.Time{first}
	for i, days := range explore.ReturnDays {
		if back := first.Add(time.Duration(days) * day); p.chance([]int{45, 25, 15}[i]) && !back.After(now) {
			dates = append(dates, back)
		}
	}
	return dates
}

// play plays one game. Some are quit, and some stop as if the tab had been closed.
func (p *player) play(ctx context.Context, w *world, at time.Time, befalls trouble) (*replay.Recording, error) {
	patienceTicks := int64(6 * 60 * engine.TicksPerSecond)
	impatient := !p.tours && !p.inTrial && !p.entersOnly && p.chance(22) || p.visits && p.bot.Name == bot.Casual.Name
	if impatient {
		patienceTicks = (10 + p.dice.Int64N(80)) * engine.TicksPerSecond
	}
	start := replay.Start{
		ID: randomID(p.dice), Player: p.id, Build: w.buildAt(w.now.Sub(at)), Release: releaseAt(w.now.Sub(at)), Client: p.device.client(),
		Game: p.game.Name, Seed: p.dice.Uint64(), Level: p.levelAt(w.now.Sub(at)), Received: at,
	}
	recording, result, err := p.bot.Play(ctx, w.engine, start, bot.Options{
		Options: replay.Options{SkipInvariants: true}, LimitTicks: patienceTicks,
	})
	if err != nil {
		return nil, err
	}
	if result.Outcome == engine.Won || p.tours {
		p.level++
	}
	if impatient && result.Outcome == engine.Quit && p.chance(50) {
		recording.Lines = recording.Lines[:len(recording.Lines)-1]
	}
	p.device.addFrameTimes(recording, p.dice)
	p.addEvents(recording)
	if befalls != nil {
		err = befalls(ctx, w, recording)
	}
	number(recording)
	return recording, err
}

// releaseAt returns the release that players had so long ago.
func releaseAt(age time.Duration) string {
	if age > releaseDays*day {
		return problem.EarlierDemoRelease
	}
	return problem.DemoRelease
}
