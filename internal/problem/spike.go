package problem

import (
	"context"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A spike is an hour in which a problem has at least SpikeRecordings, and SpikeFactor times as many
// as in the busiest of the 24 before. Going by the busiest keeps the evening's peak from being one.
const (
	SpikeRecordings = 10
	SpikeFactor     = 3
)

// Spikes returns the ids of an environment's open problems that have a spike in the hour of a moment.
func (in *Inbox) Spikes(ctx context.Context, environment string, now time.Time) (spiking []int64, _ error) {
	ids, err := store.Collect(ctx, in.store.Reader(), store.ScanOne[int64], `SELECT id FROM problems
		WHERE status = 'open' AND environment = $1 AND last_seen >= $2 AND recordings - demos >= $3 ORDER BY id`,
		environment, now.Truncate(time.Hour).UnixMilli(), SpikeRecordings)
	if len(ids) == 0 {
		return nil, err
	}
	const hoursBefore = 24
	trends, err := in.Trends(ctx, ids, Hours, hoursBefore+1, now)
	for _, id := range ids {
		var busiest int64
		for _, bar := range trends[id][:hoursBefore] {
			busiest = max(busiest, bar.Recordings)
		}
		if trends[id][hoursBefore].Recordings >= max(SpikeRecordings, SpikeFactor*busiest) {
			spiking = append(spiking, id)
		}
	}
	return spiking, err
}
