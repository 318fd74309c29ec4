package settings

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/access"
	"github.com/tidemark-replay/tidemark/internal/team"
)

func (s *Section) people(r *http.Request, made *secret) (templ.Component, error) {
	people, err := s.team.People(r.Context())
	return peoplePage(people, made, s.singleSignOn), err
}

// invite keeps the role of someone who has one, if the form has none.
func (s *Section) invite(r *http.Request) (_ *secret, err error) {
	role := team.Nobody
	if r.PostForm.Has("role") {
		if role, err = team.ParseRole(r.PostForm.Get("role")); err != nil {
			return nil, err
		}
	}
	person, link, err := s.team.Invite(r.Context(), r.PostForm.Get("email"), r.PostForm.Get("name"), role)
	return &secret{
		"A sign-in link for " + person.Name, access.PersonalURL(ui.SiteOf(r.Context()).Address, link),
		"Send it to them yourself, since Tidemark sends no mail. It works once, within 7 days, and is not shown again.",
	}, err
}

func (s *Section) setRole(r *http.Request) (*secret, error) {
	role, err := team.ParseRole(r.PostForm.Get("role"))
	if err != nil {
		return nil, err
	}
	return nil, s.team.SetRole(r.Context(), r.PostForm.Get("email"), role)
}

func (s *Section) remove(r *http.Request) (*secret, error) {
	return nil, s.team.Remove(r.Context(), r.PostForm.Get("email"))
}

func (s *Section) tokens(r *http.Request, made *secret) (templ.Component, error) {
	tokens, err := s.team.Tokens(r.Context())
	return tokensPage(tokens, made), err
}

func (s *Section) createToken(r *http.Request) (*secret, error) {
	role, err := team.ParseRole(r.PostForm.Get("role"))
	if err != nil {
		return nil, err
	}
	token, err := s.team.CreateToken(r.Context(), r.PostForm.Get("name"), role)
	return &secret{"The new token", token, "Copy it now: it is not shown again. Commands read it from TIDEMARK_TOKEN."}, err
}

func (s *Section) revokeToken(r *http.Request) (*secret, error) {
	return nil, s.team.RevokeToken(r.Context(), r.PostForm.Get("name"))
}
