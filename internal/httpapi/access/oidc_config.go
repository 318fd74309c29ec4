package access

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/webhook"
)

// OIDCConfig names an OpenID Connect provider, and says whom it may let in.
type OIDCConfig struct {
	Issuer, ClientID, ClientSecret string
	// Domains are those whose addresses may sign in.
	Domains []string
	// Role is a newcomer's. Empty is "viewer".
	Role string

	role team.Role
}

// Normalize checks the settings and puts each in its one form. Its errors name the flags.
func (c *OIDCConfig) Normalize() (err error) {
	c.Issuer = strings.TrimSuffix(strings.TrimSpace(c.Issuer), "/.well-known/openid-configuration")
	c.ClientID, c.ClientSecret, c.Domains = strings.TrimSpace(c.ClientID), strings.TrimSpace(c.ClientSecret), slices.Clone(c.Domains)
	for i, typed := range c.Domains {
		c.Domains[i] = strings.ToLower(strings.TrimPrefix(strings.TrimSpace(typed), "@"))
		if !strings.Contains(c.Domains[i], ".") || strings.ContainsAny(c.Domains[i], "@*/: ") {
			return fmt.Errorf("--oidc-domain %q: expected what follows the @ of an address, such as example.com", typed)
		}
	}
	if c.role, err = team.ParseRole(cmp.Or(c.Role, team.Viewer.String())); err != nil {
		return fmt.Errorf("--oidc-role: %w", err)
	}
	switch {
	case c.Issuer == "" && c.ClientID == "" && len(c.Domains) == 0:
		return nil
	case !webhook.IsWebAddress(c.Issuer):
		return fmt.Errorf("--oidc-issuer %q: expected the provider's address, such as https://accounts.google.com", c.Issuer)
	case c.ClientID == "":
		return errors.New("--oidc-issuer needs --oidc-client-id")
	case len(c.Domains) == 0:
		return errors.New("--oidc-issuer needs at least one --oidc-domain, or anyone with an account there could sign in")
	}
	return nil
}

// claims are what a provider says of a person.
type claims struct {
	Email string `json:"email"`
	Name  string `json:"name"`
	// Verified is true, or at Amazon Cognito "true". Microsoft Entra gives DomainVerified in its place.
	Verified       any `json:"email_verified"`
	DomainVerified any `json:"xms_edov"`
	// Workspace is the Google Workspace that manages the account.
	Workspace string `json:"hd"`
}

const google = "https://accounts.google.com"

// check says why someone may not sign in, or returns nil.
func (c *OIDCConfig) check(who *claims) error {
	domain := who.Email[strings.LastIndex(who.Email, "@")+1:]
	// Equal lengths keep a letter of another script from folding to one of the domain's.
	isAllowed := func(allowed string) bool { return len(allowed) == len(domain) && strings.EqualFold(allowed, domain) }
	switch {
	case fmt.Sprint(cmp.Or(who.Verified, who.DomainVerified)) != "true":
		return fmt.Errorf("the provider has not verified the address %q", who.Email)
	case !slices.ContainsFunc(c.Domains, isAllowed):
		return fmt.Errorf("%q is in no --oidc-domain", who.Email)
	case c.Issuer == google && who.Workspace == "":
		// Anyone who once had the mailbox can keep a private Google account under its address.
		return fmt.Errorf("%q is a private Google account, and not one of a Workspace", who.Email)
	}
	return nil
}
