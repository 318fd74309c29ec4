// Package grouping reduces a page's error to what stays the same wherever its cause
// shows: in every JavaScript engine, after every deploy, and whatever numbers and ids
// are in its message.
//
// The results are fingerprinted and stored, so a change to them splits stored problems
// from their new recordings unless package problem regroups those.
package grouping

import (
	"slices"
	"strings"
)

// Group is what the errors of one cause have in common.
type Group struct {
	// Title is the normalised message. It is empty if there was none.
	Title string
	// Location is the function and file that threw, either of which may be missing.
	Location string
	// Folder is the name of the release's folder that holds that file, if it is in one.
	Folder string
	// Foreign says that the error is a browser's or an extension's, and not the page's.
	Foreign bool
}

// Script returns the group of an error that a page's script threw.
func Script(message, stack string) Group { return ScriptAt(message, Frames(message, stack)) }

// ScriptAt is [Script] for a stack that has been parsed.
func ScriptAt(message string, frames []Frame) Group {
	title, choice := reword(message, scriptWordings)
	g := Group{Title: title, Foreign: foreignMessage.MatchString(message)}
	if len(frames) == 0 {
		return g
	}
	if choice == noFrame {
		// Extensions wrap fetch, and so are at the top of the page's own failed requests.
		g.Foreign = g.Foreign || !slices.ContainsFunc(frames, func(f Frame) bool { return !f.inExtension() })
		return g
	}
	thrower := frames[0]
	if choice == atRepeatedFrame {
		thrower = repeatedFrame(frames)
	}
	g.Location, g.Foreign = thrower.location(), g.Foreign || thrower.inExtension()
	if folder := releaseFolder.FindStringSubmatch(thrower.Path()); folder != nil {
		g.Folder = folder[1]
	}
	return g
}

// Load returns the group of an error that kept a page from starting its engine.
func Load(message string) Group {
	title, _ := reword(message, loadWordings)
	return Group{Title: title}
}

// Summary is [Script] for an error of which only a title and a location are left.
func Summary(title, location string) Group {
	function, file := SplitLocation(location)
	return Script(title, function+"@https://host/"+file+":1:1")
}

// SplitLocation returns the parts of a [Group.Location].
func SplitLocation(location string) (function, file string) {
	if function, file, both := strings.Cut(location, " in "); both {
		return function, file
	} else if strings.Contains(location, ".") {
		return "", location
	}
	return location, ""
}

// repeatedFrame stands for a recursion, whose stack can overflow in any of its functions:
// it is the first of them in alphabetical order.
func repeatedFrame(frames []Frame) Frame {
	sorted := slices.SortedFunc(slices.Values(frames), func(a, b Frame) int { return strings.Compare(a.Function, b.Function) })
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return sorted[i]
		}
	}
	return frames[0]
}
