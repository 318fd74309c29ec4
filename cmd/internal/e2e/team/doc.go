// Package team tests people, tokens, environments, players' ids and alerts, through a real server.
package team
