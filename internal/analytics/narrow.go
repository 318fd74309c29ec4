package analytics

// These methods give a view of other games from the sums that a view has read already. Its
// figures are the totals, move quality, heatmap and frame times, but not survival or facts.

// OnLevel returns the view of one revision of a level.
func (v *View) OnLevel(name LevelName) *View {
	s := v.Selection
	s.Level, s.Revision = name.Level, name.Revision
	return v.narrowed(s)
}

// By returns the view of the games that other players have in the selection.
func (v *View) By(players string) *View {
	s := v.Selection
	s.Players = players
	return v.narrowed(s)
}

// OnDevice returns the view of one device class.
func (v *View) OnDevice(device string) *View {
	s := v.Selection
	s.Device = device
	return v.narrowed(s)
}

func (v *View) narrowed(s Selection) *View {
	n := v.emptied(s)
	n.topics = v.topics & seriesTopics
	for id, whole := range v.series {
		if !s.hasSeries(&whole.seriesName) {
			continue
		}
		part := *whole
		part.chosen = s.chooses(&part.seriesName)
		n.series[id] = &part
		if part.chosen {
			n.tally.add(part.tally)
		}
	}
	return n
}

// OnDay returns the view of one of its days, which has only the totals.
func (o *Overview) OnDay(day Day) *View {
	s := o.Selection
	s.From, s.To, s.first, s.end = day.Date, day.Date, day.first, day.end
	n := o.emptied(s)
	n.tally.addRow(keyOf(topicGroup, 0, 0), day.sums, 1)
	return n
}

// emptied returns a view of the same game and moment that has no sums.
func (v *View) emptied(s Selection) *View {
	return &View{Selection: s, Info: v.Info, facts: v.facts, analytics: v.analytics, now: v.now,
		known: v.known, symbols: v.symbols, series: map[int64]*series{}, tally: tally{}}
}
