package track

import "strconv"

// LevelFields describes the fields that [Load] reads for a game with so many kinds of
// piece, as shooter.Describe takes them.
func LevelFields(mostKinds int) string {
	return shapeFields + `,
{"path":"kinds","type":"integer","required":true,"min":1,"max":` + strconv.Itoa(mostKinds) + `,
	"title":"Kinds","help":"Kinds of piece in play."},` + playFields
}

const shapeFields = `
{"path":"track","type":"object","required":true,"title":"Track","help":"Give either its points or a spiral."},
{"path":"track.points","type":"points","min":2,"max":4096,
	"title":"Corners","help":"From the source on, each as [x, y] in pixels, with y pointing down. At most 256 if they are rounded."},
{"path":"track.round","type":"number","unit":"px","min":0,"max":5000,"default":0,
	"title":"Rounding","help":"Turns each corner into an arc that begins this far from it."},
{"path":"track.spiral","type":"object","title":"Spiral","help":"Starts to the right of its centre and winds inwards."},
{"path":"track.spiral.center","type":"point","required":true,"min":-20000,"max":20000,
	"title":"Centre","help":"The spiral's centre, as [x, y]."},
{"path":"track.spiral.outer","type":"number","required":true,"unit":"px","min":1,"max":5000,
	"title":"Outer radius","help":"The radius at the source."},
{"path":"track.spiral.inner","type":"number","required":true,"unit":"px","min":0,"max":5000,"at_most":"track.spiral.outer",
	"title":"Inner radius","help":"The radius at the end."},
{"path":"track.spiral.turns","type":"number","required":true,"min":0.01,"max":20,
	"title":"Windings","help":"How many times it goes round."},
{"path":"shooter","type":"point","required":true,"min":-20000,"max":20000,
	"title":"Shooter","help":"Where it stands, as [x, y]."}`

const playFields = `
{"path":"speed","type":"number","required":true,"unit":"px/s","min":0,"max":10000,
	"title":"Speed","help":"The line's pace."},
{"path":"balls","type":"integer","min":0,"max":10000,"default":0,
	"title":"Supply","help":"How many pieces the source supplies. Give this, chain or both."},
{"path":"chain","type":"kinds","max":10000,"kind_count":"kinds",
	"title":"Starting chain","help":"Kinds laid on the track at the start, head first, as in [0, 0, 2]."},
{"path":"tail","type":"number","unit":"px","default":0,
	"title":"Tail","help":"How far along the track the chain's last piece starts. The whole chain must fit."},
{"path":"queue","type":"kinds","max":10000,"kind_count":"kinds",
	"title":"Queue","help":"The kinds of the first pieces loaded, as in [1, 3]. The rest are random."},
{"path":"rush","type":"object","title":"Rush","help":"A fast opening."},
{"path":"rush.speed","type":"number","required":true,"unit":"px/s","min":1,"max":10000,
	"title":"Rush speed","help":"The line's pace in the opening."},
{"path":"rush.distance","type":"number","required":true,"unit":"px","min":0,"max":100000,
	"title":"Rush distance","help":"How far the line goes at that pace."},
{"path":"clumping","type":"number","min":0,"max":1,"default":0,
	"title":"Clumping","help":"The chance that a supplied piece copies the one before. More is easier."},
{"path":"diameter","type":"number","unit":"px","min":4,"max":256,"default":32,
	"title":"Diameter","help":"Of a piece and of the tube."},
{"path":"shot_speed","type":"number","unit":"px/s","min":50,"max":100000,"default":900,
	"title":"Shot speed","help":"How fast a shot flies."},
{"path":"shot_range","type":"number","unit":"px","min":1,"max":20000,"default":1500,
	"title":"Shot range","help":"The distance after which a shot is a miss."},
{"path":"star_at","type":"integer","unit":"%","min":1,"max":99,"title":"First star",
	"help":"How far along the track a star lies. Another lies half way from there to the end. A win earns one, and each that the head never reached."}`
