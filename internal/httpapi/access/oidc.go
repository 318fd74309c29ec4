package access

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const (
	oidcPath     = signInPath + "/oidc"
	callbackPath = oidcPath + "/callback"

	// flowCookie holds a sign-in's state, nonce and PKCE verifier while its browser is at the provider.
	flowCookie = "tidemark-sign-in"
	flowLife   = 15 * time.Minute
)

var providerClient = &http.Client{Timeout: 10 * time.Second}

// provider is found at the first sign-in, so that a server starts while it is down.
type provider struct{ found atomic.Pointer[oidc.Provider] }

func (g *Guard) findProvider(ctx context.Context, r *http.Request) (*oidc.Provider, *oauth2.Config, error) {
	c, p := &g.config.OIDC, g.provider.found.Load()
	if c.Issuer == "" {
		return nil, nil, &showForm{http.StatusNotFound, "This server has no single sign-on."}
	} else if p == nil {
		var err error
		if p, err = oidc.NewProvider(ctx, c.Issuer); err != nil {
			slog.ErrorContext(ctx, "the sign-in provider cannot be used; check --oidc-issuer", "error", err)
			return nil, nil, &showForm{http.StatusBadGateway, "The sign-in provider cannot be reached. The server’s log has the cause."}
		}
		g.provider.found.Store(p)
	}
	return p, &oauth2.Config{
		ClientID: c.ClientID, ClientSecret: c.ClientSecret, Endpoint: p.Endpoint(), Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
		// The provider takes only the addresses that were registered with it, so a forged Host gets nowhere.
		RedirectURL: cmp.Or(g.config.Site, SiteOf(r, g.config.BasePath)) + callbackPath,
	}, nil
}

func (g *Guard) leaveForProvider(w http.ResponseWriter, r *http.Request) error {
	_, client, err := g.findProvider(oidc.ClientContext(r.Context(), providerClient), r)
	if err != nil {
		return err
	}
	const maxNextBytes = 1000 // a cookie holds 4 KB, and escaping may treble this
	state, nonce, verifier, next := rand.Text(), rand.Text(), oauth2.GenerateVerifier(), r.URL.Query().Get("next")
	if len(next) > maxNextBytes {
		next = ""
	}
	g.setCookie(w, r, flowCookie, url.Values{"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {next}}.Encode(), flowLife)
	http.Redirect(w, r, client.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)), http.StatusSeeOther)
	return nil
}

func (g *Guard) returnFromProvider(w http.ResponseWriter, r *http.Request) error {
	if err := g.count(w, r, false); err != nil {
		return err
	}
	flow := url.Values{}
	if cookie, err := r.Cookie(flowCookie); err == nil {
		flow, _ = url.ParseQuery(cookie.Value) // a damaged one has no state that matches
	}
	if state := flow.Get("state"); state == "" || state != r.URL.Query().Get("state") {
		g.attempts.allow(r, true)
		return &showForm{http.StatusUnauthorized, "That sign-in took too long, or began in another tab or browser. Try again."}
	}
	g.setCookie(w, r, flowCookie, "", 0)
	ctx := oidc.ClientContext(r.Context(), providerClient)
	p, client, err := g.findProvider(ctx, r)
	if err != nil {
		return err
	}
	var v team.Visitor
	who, refused := identify(ctx, p, client, r.URL.Query(), flow)
	if refused == nil {
		refused = g.config.OIDC.check(who)
	}
	if refused == nil {
		v, err = g.team.Admit(ctx, who.Email, who.Name, g.config.OIDC.role)
		if _, malformed := errors.AsType[*team.Refusal](err); malformed || errors.Is(err, store.ErrNotFound) {
			refused = fmt.Errorf("%q has been removed, or is no address", who.Email)
		}
	}
	if refused != nil {
		// Every refusal reads the same, so that none tells who has, or had, an account.
		slog.WarnContext(ctx, "a single sign-on was refused", "cause", refused)
		g.attempts.allow(r, true)
		return &showForm{http.StatusUnauthorized, "That account cannot sign in here. Try another, or ask an admin, who can find the cause in the server’s log."}
	} else if err != nil {
		return err
	}
	return g.beginSession(w, r, v, flow.Get("next"))
}

// identify returns what the provider says of whoever has come back with an answer.
func identify(ctx context.Context, p *oidc.Provider, client *oauth2.Config, answer, flow url.Values) (*claims, error) {
	if answer.Has("error") {
		return nil, fmt.Errorf("the provider answered %.60q: %.200q", answer.Get("error"), answer.Get("error_description"))
	}
	token, err := client.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(flow.Get("verifier")))
	if err != nil {
		return nil, err
	}
	raw, _ := token.Extra("id_token").(string)
	id, err := p.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	} else if id.Nonce == "" || id.Nonce != flow.Get("nonce") {
		return nil, errors.New("the ID token has another sign-in's nonce")
	}
	who := &claims{}
	if err := id.Claims(who); err != nil || who.Email != "" && who.Verified != nil || who.DomainVerified != nil {
		return who, err
	}
	// Some providers give the address only when they are asked for it.
	info, err := p.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil {
		return nil, err
	} else if info.Subject != id.Subject {
		return nil, errors.New("the provider's user info is of another subject")
	}
	who = &claims{}
	return who, info.Claims(who)
}
