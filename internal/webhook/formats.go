package webhook

import (
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// Format is the shape of a webhook's messages.
type Format string

// The formats. All but FormatJSON are a chat service's.
const (
	FormatJSON       Format = "json"
	FormatSlack      Format = "slack"
	FormatDiscord    Format = "discord"
	FormatTeams      Format = "teams"
	FormatGoogleChat Format = "google-chat"
)

var formats = map[Format]struct {
	// address matches the host and path of the service's own webhooks. No address matches two.
	address *regexp.Regexp
	body    func(*Message) object
}{
	FormatJSON: {nil, jsonBody},
	// Slack's workflow triggers have other paths, and take the fields that their owner chose.
	FormatSlack:      {regexp.MustCompile(`^hooks\.slack(-gov)?\.com/services/|^(\w+\.)?discord(app)?\.com/api/.*/slack/?$`), slackBody},
	FormatDiscord:    {regexp.MustCompile(`^(\w+\.)?discord(app)?\.com/api/(v\d+/)?webhooks/[^/]+/[^/]+/?$`), discordBody},
	FormatTeams:      {regexp.MustCompile(`^[^/]+\.(logic\.azure\.(com|us)|api\.powerplatform\.com|powerautomate\.com|flow\.microsoft\.com)/`), teamsBody},
	FormatGoogleChat: {regexp.MustCompile(`^chat\.googleapis\.com/`), googleChatBody},
}

// Formats lists them by name.
func Formats() []Format { return slices.Sorted(maps.Keys(formats)) }

// ParseFormat returns the format of a name. The empty name leaves the choice to the address.
func ParseFormat(name string) (Format, error) {
	format := Format(strings.ToLower(strings.TrimSpace(name)))
	if _, known := formats[format]; !known && format != "" {
		return "", fmt.Errorf("expected one of %v", Formats())
	}
	return format, nil
}

// formatOf recognises a chat service by its webhook's address.
func formatOf(address *url.URL) Format {
	for name, format := range formats {
		if format.address != nil && format.address.MatchString(strings.ToLower(address.Hostname())+address.Path) {
			return name
		}
	}
	return FormatJSON
}

type object = map[string]any

var (
	slackEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// Discord's Slack-compatible address has no allowed_mentions, so a zero-width space breaks these.
	massMentions = strings.NewReplacer("@everyone", "@\u200beveryone", "@here", "@\u200bhere")
	// Teams and Google Chat document no escape for a mention, which each writes in angle
	// brackets, nor Teams for its {{DATE()}}. Similar characters stand in.
	lookalikes = strings.NewReplacer("<", "‹", ">", "›", "{{", "{ { ")
)

// jsonBody has a text that is fit for Slack, and for the services that copy its webhooks.
func jsonBody(m *Message) object {
	body := object{"text": m.text(slackEscapes.Replace)}
	maps.Copy(body, m.Fields)
	return body
}

// slackBody puts each subject in a block of plain text, since Slack makes links even in a
// code span. The text is for notifications.
func slackBody(m *Message) object {
	var blocks []object
	for _, item := range m.Items {
		heading := item.Heading
		if item.URL != "" {
			heading = "<" + slackEscapes.Replace(item.URL) + "|" + heading + ">"
		}
		blocks = append(blocks, object{"type": "section", "text": object{"type": "mrkdwn", "text": heading}})
		if item.Subject != "" {
			blocks = append(blocks, object{"type": "section", "text": object{"type": "plain_text", "text": slackEscapes.Replace(item.Subject), "emoji": false}})
		}
	}
	return object{"text": massMentions.Replace(m.text(slackEscapes.Replace)), "unfurl_links": false, "blocks": blocks}
}

func discordBody(m *Message) object {
	const suppressEmbeds = 1 << 2
	return object{"content": m.text(strings.Clone), "allowed_mentions": object{"parse": []string{}}, "flags": suppressEmbeds}
}

// teamsBody adds a card to the plain message, since the same addresses serve Logic Apps
// and flows that read its fields. A TextRun, unlike a TextBlock, has no Markdown.
func teamsBody(m *Message) object {
	var blocks, actions []object
	for _, item := range m.Items {
		blocks = append(blocks, object{"type": "TextBlock", "text": item.Heading, "weight": "Bolder", "wrap": true})
		if item.Subject != "" {
			blocks = append(blocks, object{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": lookalikes.Replace(item.Subject)}}})
		}
		if item.URL != "" {
			actions = append(actions, object{"type": "Action.OpenUrl", "title": item.Heading, "url": item.URL})
		}
	}
	card := object{"type": "AdaptiveCard", "version": "1.2", "body": blocks}
	if actions != nil {
		card["actions"] = actions
	}
	body := jsonBody(m)
	body["type"], body["attachments"] = "message", []object{{"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": nil, "content": card}}
	return body
}

func googleChatBody(m *Message) object { return object{"text": m.text(lookalikes.Replace)} }
