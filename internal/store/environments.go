package store

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

const (
	// Production is the environment of a recording that names none.
	Production = "production"
	// OtherEnvironment holds the recordings whose own found no room.
	OtherEnvironment = "other"
	// AllEnvironments is what a filter asks for to get them all. No recording is in it.
	AllEnvironments = "all"
	// MaxEnvironments bounds those that clients name, of which each client has a share.
	MaxEnvironments = 16

	maxEnvironmentBytes = 32
	maxUserBytes        = 256

	// notProduction is the condition of the partial index, which a query must repeat to use it.
	notProduction = `environment <> 'production'`
)

// reservedEnvironments always have room, so that invented names cannot crowd them out.
var reservedEnvironments = []string{Production, OtherEnvironment, "staging", "development", "test", "preview"}

// EnvironmentName returns an environment's name as it is stored: in lower case, with a hyphen
// for each run of spaces or symbols.
func EnvironmentName(typed string) string {
	name := strings.Join(strings.FieldsFunc(strings.ToLower(typed), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) && r != '.' && r != '_'
	}), "-")
	if name == "" || name == "prod" {
		return Production
	}
	return strings.TrimSuffix(label(name, maxEnvironmentBytes), "-")
}

// UserName returns the studio's own id for a player as it is stored.
func UserName(typed string) string { return label(strings.TrimSpace(typed), maxUserBytes) }

// environments steps through the index from each name to the next.
const environments = `WITH RECURSIVE names (name) AS (SELECT MIN(environment) FROM recordings WHERE ` + notProduction + `
	UNION ALL SELECT (SELECT MIN(environment) FROM recordings WHERE ` + notProduction + ` AND environment > name) FROM names WHERE name IS NOT NULL)`

// Environments lists those other than production that have recordings, in order.
func (s *Store) Environments(ctx context.Context) ([]string, error) {
	return Collect(ctx, s.reader, ScanOne[string], environments+` SELECT name FROM names WHERE name IS NOT NULL`)
}

// chooseEnvironment returns the environment of a new recording. One that has no recording yet takes a
// slot, which it holds until it has none again. All that is derived is bounded by this choice.
func chooseEnvironment(ctx context.Context, tx *Tx, named string, client Client) (string, error) {
	name := EnvironmentName(named)
	if slices.Contains(reservedEnvironments, name) {
		return name, nil
	} else if name == AllEnvironments {
		return OtherEnvironment, nil
	}
	var taken, own, known int
	err := tx.QueryRowContext(ctx, environments+` SELECT COUNT(*), COUNT(*) FILTER (WHERE client = $1), COUNT(*) FILTER (WHERE name = $2) FROM
		(SELECT name, (SELECT client FROM recordings WHERE `+notProduction+` AND environment = name ORDER BY environment, received LIMIT 1) AS client
			FROM names WHERE name NOT IN ('`+strings.Join(reservedEnvironments, "', '")+`')) AS slots`, int64(client), name).Scan(&taken, &own, &known)
	if known == 0 && !client.MayTake(MaxEnvironments, taken, own) {
		return OtherEnvironment, err
	}
	return name, err
}
