package server

import (
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/verifier"
)

// derivers lists what is worked out from reruns. Serving, import, reindex and
// deletion all use this one list.
func (b *Backend) derivers() []verifier.Deriver {
	return []verifier.Deriver{
		problem.Deriver{},
		analytics.New(b.Store, b.Builds),
	}
}
