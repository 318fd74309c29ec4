// Package analytics tests the analytics pages, in Chromium and over HTTP.
package analytics
