// Package lab tests the level lab, in Chromium and over HTTP.
package lab
