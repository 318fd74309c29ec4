// Package explore tests questions, from the recordings to the pages.
package explore
