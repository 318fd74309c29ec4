// Package compat holds the tests that every later release must keep passing: what
// has been released goes on working.
package compat
