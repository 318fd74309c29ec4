package analytics

import (
	"context"
	"database/sql"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A word is a fact, one of a fact's texts, or with no fact a release. A fact whose
// step changes is another fact, since its bands mean something else.
type word struct {
	fact string
	step int64
	text string
}

const (
	// noWord stands for every word that came after the dictionary was full.
	noWord       = 0
	maxFactWords = 160
	maxFacts     = 40
	maxFactTexts = 24
)

// dictionary numbers one game's words. A word is never removed, so one that was
// refused when a game was counted is refused when it is taken back.
type dictionary struct {
	ids map[word]int
	// kin counts the releases, the facts and each fact's texts.
	kin         map[word]int
	factWords   int
	maxReleases int
	// open says that words may be added, and added lists those yet to be stored.
	open  bool
	added []word
}

func (a *Analytics) readDictionary(ctx context.Context, q store.Querier, game string) (*dictionary, error) {
	d := &dictionary{ids: map[word]int{}, kin: map[word]int{}, maxReleases: a.limits.releases}
	_, err := store.Collect(ctx, q, func(rows *sql.Rows, w *word) error {
		var id int
		err := rows.Scan(&w.fact, &w.step, &w.text, &id)
		d.put(*w, id)
		return err
	}, `SELECT fact, step, text, id FROM analytics_words WHERE game = $1`, game)
	return d, err
}

// family returns a name for the words that share a limit with w, and that limit.
func (d *dictionary) family(w word) (name word, most int) {
	switch {
	case w.fact == "":
		return word{}, d.maxReleases
	case w.text == "":
		return word{step: 1}, maxFacts
	}
	return word{fact: w.fact, step: w.step}, maxFactTexts
}

func (d *dictionary) put(w word, id int) {
	family, _ := d.family(w)
	d.ids[w] = id
	if d.kin[family]++; w.fact != "" {
		d.factWords++
	}
}

func (d *dictionary) id(w word) int {
	if id, ok := d.ids[w]; ok || !d.open {
		return id
	}
	family, most := d.family(w)
	id := d.factWords + 1
	if w.fact == "" {
		id = d.kin[family] + 1
	}
	if d.kin[family] >= most || w.fact != "" && id > maxFactWords {
		return noWord
	}
	d.put(w, id)
	d.added = append(d.added, w)
	return id
}

func (d *dictionary) save(ctx context.Context, tx *store.Tx, game string) error {
	for _, w := range d.added {
		if _, err := tx.ExecContext(ctx, `INSERT INTO analytics_words (game, fact, step, text, id) VALUES ($1, $2, $3, $4, $5)`,
			game, w.fact, w.step, w.text, d.ids[w]); err != nil {
			return err
		}
	}
	return nil
}

// wordIDs holds the numbers of one game's facts and texts, by their indexes.
type wordIDs struct {
	facts, texts []int
	// columns is how many turn columns they need.
	columns int
}

func (w wordIDs) text(index int16) int {
	if index < 0 {
		return noWord
	}
	return w.texts[index]
}

func (d *dictionary) idsOf(p *played) (w wordIDs) {
	for _, f := range p.facts {
		w.facts = append(w.facts, d.id(word{fact: f.Name, step: f.Step}))
	}
	for _, t := range p.texts {
		id := noWord
		if text := cleanText(t.text); text != "" {
			id = d.id(word{p.facts[t.fact].Name, p.facts[t.fact].Step, text})
		}
		w.texts = append(w.texts, id)
	}
	w.columns = wordColumn(d.factWords + 1)
	return w
}

// text returns the text of a fact's value or of a release, or "" for noWord.
func (d *dictionary) text(id int, ofFact bool) string {
	for w, number := range d.ids {
		if number == id && (w.fact != "") == ofFact {
			return w.text
		}
	}
	return ""
}
