package ingest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestOtherSitesMayUploadOnlyIfAllowed(t *testing.T) {
	const friend = "https://games.example"
	s := newSite(t, Config{AllowOrigins: []string{friend}, RateLimit: 1})
	if status, header, got := s.send(http.MethodOptions, nil, "Origin", "https://other.example"); status != 403 ||
		header.Get("Access-Control-Allow-Origin") != "" || !strings.Contains(got.Error, "--allow-origin") {
		t.Errorf("a stranger got %d, %v, %+v", status, header, got)
	}
	if status, header, _ := s.send(http.MethodOptions, nil, "Origin", friend); status != 204 || !strings.Contains(header.Get("Access-Control-Allow-Headers"), keyHeader) {
		t.Errorf("the preflight got %d, %v", status, header)
	}
	// A page must be able to read a refusal too, and when to try again.
	for _, want := range []int{200, 429} {
		status, header, _ := s.send(http.MethodPost, strings.NewReader(start), "Origin", friend)
		if status != want || header.Get("Access-Control-Allow-Origin") != friend || header.Get("Access-Control-Expose-Headers") != "Retry-After" ||
			(header.Get("Retry-After") != "") != (want == 429) {
			t.Errorf("got %d, %v; want %d", status, header, want)
		}
	}
}

func TestABodyOfUnknownLengthIsCutOffAtTheLimit(t *testing.T) {
	for extra, want := range []*refusal{nil, tooLarge} {
		request := httptest.NewRequest(http.MethodPost, "/", io.MultiReader(strings.NewReader(strings.Repeat(" ", maxBodyBytes+extra))))
		if got := (&body{held: new(atomic.Int64)}).read(request); got != want {
			t.Errorf("%d over: got %v", extra, got)
		}
	}
}

func TestLargeBodiesCannotCrowdOutSmallOnes(t *testing.T) {
	var held atomic.Int64
	var bodies []*body
	read := func(size int) *refusal {
		b := &body{held: &held}
		bodies = append(bodies, b)
		return b.read(httptest.NewRequest(http.MethodPost, "/", strings.NewReader(strings.Repeat(" ", size))))
	}
	for i := range maxHeldBytes / maxBodyBytes {
		if got := read(maxBodyBytes); got != nil {
			t.Fatalf("body %d: %v", i, got)
		}
	}
	if large, small := read(maxBodyBytes), read(smallBodyBytes-1); large != tooMany || small != nil {
		t.Errorf("a large body got %v and a small one %v", large, small)
	}
	for _, b := range bodies {
		b.release()
	}
	if held.Load() != 0 {
		t.Errorf("%d bytes are still counted", held.Load())
	}
}
