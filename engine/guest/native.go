//go:build !wasip1

package guest

import "github.com/tidemark-replay/tidemark/engine"

func serve([]*engine.Definition) {}
