package analytics

// This file is the layout of a tally. Its numbers are stored, so a change to it, or
// to what a column means, needs a migration that empties the analytics tables and
// queues every recording.

// A topic says what a row's symbol, band and columns are.
type topic uint8

const (
	// topicGroup has a band for each group of players, and the game columns.
	topicGroup topic = iota
	// topicLeftOut has one row, with a column for each state.
	topicLeftOut
	// topicEndTurn and topicEndSecond have a band for each length of game, and a
	// column for each state.
	topicEndTurn
	topicEndSecond
	// topicDanger has a band for each turn number: a count and a sum.
	topicDanger
	// topicSpot has a band for each spot of the level, and a column for each layer.
	topicSpot
	// topicAim has a band for each sector, and a column for 0, 1 and more bounces.
	topicAim
	// topicNumber and topicText have a fact's symbol, a band for each of its values,
	// and the turn columns.
	topicNumber
	topicText
	// topicFrames has a release's symbol, a band for each device class, and the
	// frame columns.
	topicFrames
	// topicQuarter has a band for each quarter-hour of a day, and the game columns
	// up to gameScore. It is stored apart from the rest.
	topicQuarter
)

// topics is a set of them.
type topics uint16

const allTopics = ^topics(0)

func (s topics) has(t topic) bool { return s>>t&1 != 0 }

// A state is how a counted game stands, or else why a game is left out.
type state int

const (
	won state = iota
	lost
	quit
	crashed
	unfinished
	// playing is never stored: a view moves games here from unfinished, and those
	// that stay there are abandoned.
	playing
	diverged
	broken
	unchecked
	sandbox
	states
)

func (s state) counted() bool { return s <= playing }

// The game columns follow one for each counted state.
const (
	gameCount = int(playing) + 1 + iota
	gameTurns
	gameTicks
	gameScore
	gamePeakDanger
	// gameTurnSums is the first of the fixed turn columns, summed over the game.
	gameTurnSums
	gameColumns = gameTurnSums + fixedTurnColumns
)

// The turn columns. After the fixed ones each symbol has two: how many turns had it,
// and the sum of its values.
const (
	turnCount = iota
	turnScoring
	turnPopped
	turnFallen
	turnPoints
	// turnLast counts those among the last before a loss.
	turnLast
	turnLastWasted
	// The rest are of the turns whose best shot was looked for.
	turnJudged
	turnChances
	turnTaken
	turnPointsTaken
	turnPointsOffered
	fixedTurnColumns
	maxTurnColumns = fixedTurnColumns + 2*(maxFactSymbols+1)
)

func symbolColumn(id int) int { return fixedTurnColumns + 2*id }

// The frame columns. Times are in hundredths of a millisecond, times the frames
// that they stand for.
const (
	frameGames = iota
	frameCount
	frameP50
	frameP95
	frameLong
	frameColumns
)

// A Layer is what a heatmap counts.
type Layer int

// The layers.
const (
	LayerLanded Layer = iota
	LayerPopped
	LayerFallen
	LayerWasted
	LayerLast
	Layers
)

var layerKinds = [Layers]string{"", OnlyPopped, OnlyFallen, OnlyWasted, OnlyLast}

// At returns the filter for the turns that the layer counts at a spot.
func (l Layer) At(spot int) Filter { return Filter{Only: layerKinds[l], Spot: Exactly(int64(spot))} }

// LastTurns is how many turns count as the last before a loss.
const LastTurns = 5
