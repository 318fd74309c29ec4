package webhook

import (
	"net/url"
	"testing"
)

// Nothing is sent to these addresses.
func TestAnAddressShowsItsFormat(t *testing.T) {
	for address, want := range map[string]Format{
		"https://hooks.slack.com/services/T0/B0/x":                                  FormatSlack,
		"https://hooks.slack.com/triggers/T0/1/x":                                   FormatJSON,
		"https://discord.com/api/webhooks/1/x?thread_id=2":                          FormatDiscord,
		"https://canary.DiscordApp.com/api/v10/webhooks/1/x":                        FormatDiscord,
		"https://discord.com/api/webhooks/1/x/slack":                                FormatSlack,
		"https://prod-1.uksouth.logic.azure.com:443/workflows/x/triggers/manual":    FormatTeams,
		"https://a.b.environment.api.powerplatform.com:443/powerautomate/workflows": FormatTeams,
		"https://chat.googleapis.com/v1/spaces/x/messages?key=k&token=t":            FormatGoogleChat,
		"https://chat.example.com/hooks/x":                                          FormatJSON,
		"https://discord.com.example.com/api/webhooks/1/x":                          FormatJSON,
		"https://example.com/a.logic.azure.com/":                                    FormatJSON,
	} {
		if parsed, err := url.Parse(address); err != nil || formatOf(parsed) != want {
			t.Errorf("%s is not in the format %s: %v", address, want, err)
		}
	}
}
