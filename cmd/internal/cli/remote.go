package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/replay"
)

// remote is the API of a running server. The token comes from TIDEMARK_TOKEN.
type remote struct {
	// base is the server's address, with its base path.
	base *url.URL
}

var errNotOnServer = errors.New("the server does not have it")

func isURL(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://")
}

var recordingPath = regexp.MustCompile(`^(.*)/(?:dashboard|api/v1)/recordings/([0-9a-f]{32})\b`)

// parseRecordingURL takes the address of a recording in the viewer or the API.
func parseRecordingURL(address string) (server *remote, id string, err error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err == nil {
		if parts := recordingPath.FindStringSubmatch(parsed.Path); parts != nil {
			return &remote{&url.URL{Scheme: parsed.Scheme, Host: parsed.Host, Path: parts[1]}}, parts[2], nil
		}
	}
	return nil, "", errors.New("that URL is not a recording's; copy the viewer's, which ends in /dashboard/recordings/ and the id")
}

// call makes a request of the API, given the path after /api/v1/, and returns the
// answer's body.
func (s *remote) call(ctx context.Context, method, path string, body io.Reader) ([]byte, error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	if token == "" {
		return nil, errors.New(`set TIDEMARK_TOKEN to the server's token, which "tidemark token" prints there`)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.base.JoinPath("api/v1", path).String(), body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	// No build is larger than the largest recording.
	answer, err := io.ReadAll(io.LimitReader(response.Body, replay.MaxRecordingBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.base, err)
	case response.StatusCode == http.StatusNotFound:
		return nil, errNotOnServer
	case response.StatusCode == http.StatusUnauthorized:
		return nil, fmt.Errorf("%s refused the token in TIDEMARK_TOKEN", s.base)
	case response.StatusCode >= http.StatusMultipleChoices:
		var refusal struct{ Error string }
		if json.Unmarshal(answer, &refusal) != nil {
			return nil, fmt.Errorf("%s answered %s", s.base, response.Status)
		}
		return nil, fmt.Errorf("%s answered %s: %s", s.base, response.Status, refusal.Error)
	}
	return answer, nil
}

func (s *remote) recording(ctx context.Context, id string) (recording *replay.Recording, err error) {
	text, err := s.call(ctx, http.MethodGet, "recordings/"+id, nil)
	if err == nil {
		recording, err = replay.Read(bytes.NewReader(text))
	}
	if err != nil {
		return nil, fmt.Errorf("recording %s: %w", id, err)
	}
	return recording, nil
}

// module returns a build's module, or nil if the server does not have it.
func (s *remote) module(ctx context.Context, build string) ([]byte, error) {
	module, err := s.call(ctx, http.MethodGet, "builds/"+build, nil)
	if errors.Is(err, errNotOnServer) {
		return nil, nil
	} else if err == nil && replay.BuildID(module) != build {
		return nil, fmt.Errorf("%s sent a module with another SHA-256", s.base)
	}
	return module, err
}
