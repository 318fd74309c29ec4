package analytics

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A symbol is a fact, one of a fact's texts, or with no fact a release. A fact whose
// step changes is another fact, since its bands mean something else.
type symbol struct {
	fact string
	step int64
	text string
}

const (
	// noSymbol stands for every symbol that came after the dictionary was full.
	noSymbol       = 0
	maxFactSymbols = 160
	maxFacts       = 40
	maxFactTexts   = 24
)

// dictionary numbers one game's symbols. A fact's symbol is never removed, so one that was
// refused when a game was counted is refused when it is taken back.
type dictionary struct {
	ids map[symbol]int
	// sizes counts the facts and each fact's texts.
	sizes                 map[symbol]int
	factSymbols           int
	releases, maxReleases int
	releasesOf            map[store.Client]int
	// open says that facts' symbols may be added, and added lists the rows yet to be stored.
	open  bool
	added []dictionaryRow
}

type dictionaryRow struct {
	symbol
	id     int
	client store.Client
}

func (a *Analytics) readDictionary(ctx context.Context, q store.Querier, game string) (*dictionary, error) {
	d := &dictionary{ids: map[symbol]int{}, sizes: map[symbol]int{}, releasesOf: map[store.Client]int{}, maxReleases: a.limits.releases}
	_, err := store.Collect(ctx, q, func(rows *sql.Rows, r *dictionaryRow) error {
		err := rows.Scan(&r.fact, &r.step, &r.text, &r.id, &r.client)
		d.put(*r)
		return err
	}, `SELECT fact, step, text, id, client FROM analytics_words WHERE game = $1`, game)
	return d, err
}

// family returns a name for the symbols that share a limit with a fact's, and that limit.
func (s symbol) family() (name symbol, most int) {
	if s.text == "" {
		return symbol{}, maxFacts
	}
	return symbol{fact: s.fact, step: s.step}, maxFactTexts
}

func (d *dictionary) put(r dictionaryRow) {
	d.ids[r.symbol] = r.id
	if r.fact == "" {
		d.releases++
		d.releasesOf[r.client]++
		return
	}
	family, _ := r.family()
	d.sizes[family]++
	d.factSymbols++
}

func (d *dictionary) add(r dictionaryRow) (id int) {
	d.put(r)
	d.added = append(d.added, r)
	return r.id
}

// id returns the number of a fact or of one of its texts.
func (d *dictionary) id(s symbol) int {
	if id, ok := d.ids[s]; ok || !d.open {
		return id
	}
	if family, most := s.family(); d.sizes[family] >= most || d.factSymbols >= maxFactSymbols {
		return noSymbol
	}
	return d.add(dictionaryRow{symbol: s, id: d.factSymbols + 1})
}

func (d *dictionary) save(ctx context.Context, tx *store.Tx, game string) error {
	for _, r := range d.added {
		if _, err := tx.ExecContext(ctx, `INSERT INTO analytics_words (game, fact, step, text, id, client) VALUES ($1, $2, $3, $4, $5, $6)`,
			game, r.fact, r.step, r.text, r.id, int64(r.client)); err != nil {
			return err
		}
	}
	return nil
}

// facts describes the facts that have been met, by name. A page game declares none.
func (d *dictionary) facts() (facts []engine.FactInfo) {
	for s := range d.ids {
		if s.fact != "" && s.text == "" && s.fact != FactPiece {
			facts = append(facts, engine.FactInfo{Name: s.fact, Title: s.fact, Step: s.step})
		}
	}
	slices.SortFunc(facts, func(a, b engine.FactInfo) int { return cmp.Compare(a.Name, b.Name) })
	return facts
}

// symbolIDs holds the numbers of one game's facts and texts, by their indexes.
type symbolIDs struct {
	facts, texts []int
	// columns is how many turn columns they need.
	columns int
}

func (ids symbolIDs) text(index int16) int {
	if index < 0 {
		return noSymbol
	}
	return ids.texts[index]
}

func (d *dictionary) idsOf(p *played) (ids symbolIDs) {
	for _, f := range p.facts {
		ids.facts = append(ids.facts, d.id(symbol{fact: f.Name, step: f.Step}))
	}
	for _, t := range p.texts {
		id := noSymbol
		if text := cleanText(t.text); text != "" {
			id = d.id(symbol{p.facts[t.fact].Name, p.facts[t.fact].Step, text})
		}
		ids.texts = append(ids.texts, id)
	}
	ids.columns = symbolColumn(d.factSymbols + 1)
	return ids
}

// text returns the text of a fact's value or of a release, or "" for noSymbol.
func (d *dictionary) text(id int, ofFact bool) string {
	for s, number := range d.ids {
		if number == id && (s.fact != "") == ofFact {
			return s.text
		}
	}
	return ""
}
