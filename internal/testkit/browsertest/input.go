package browsertest

import (
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Point is a place in the viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Centre waits until an element is shown and nothing covers its centre, having
// scrolled it into view, and returns that point.
func (p *Page) Centre(selector string) Point {
	p.t.Helper()
	const find = `(() => {
		const element = document.querySelector(%s);
		element.scrollIntoView({block: "nearest", inline: "nearest", behavior: "instant"});
		` + finishAnimations + `
		const box = element.getClientRects()[0];
		const x = box.x + box.width / 2, y = box.y + box.height / 2;
		const top = document.elementFromPoint(x, y);
		return !element.disabled && (element.contains(top) || top.closest("label")?.control === element) && {x, y};
	})()`
	// The lab's answer to an edit may move what lies below it.
	p.Wait(`!document.querySelector("#verdict[aria-busy=true]")`)
	p.Wait(find, selector)
	return Eval[Point](p, find, selector)
}

// Click taps an element's centre.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Tap(p.Centre(selector))
}

// Tap presses and releases: a finger on a touch screen, or else the mouse.
func (p *Page) Tap(at Point) {
	p.t.Helper()
	p.Down(at)
	p.Up(at)
}

// Down puts a finger down, or presses the left button.
func (p *Page) Down(at Point) {
	p.t.Helper()
	p.point(at, input.DispatchTouchEventTypeTouchStart, input.DispatchMouseEventTypeMousePressed)
}

// Move moves the finger that is down, or the mouse.
func (p *Page) Move(to Point) {
	p.t.Helper()
	p.point(to, input.DispatchTouchEventTypeTouchMove, input.DispatchMouseEventTypeMouseMoved)
}

// Up lifts the finger, or releases the left button.
func (p *Page) Up(at Point) {
	p.t.Helper()
	p.point(at, input.DispatchTouchEventTypeTouchEnd, input.DispatchMouseEventTypeMouseReleased)
}

func (p *Page) point(at Point, touch input.DispatchTouchEventType, mouse input.DispatchMouseEventType) {
	p.t.Helper()
	if p.screen.Touch {
		Call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{
			Type: touch, TouchPoints: []*input.TouchPoint{{X: at.X, Y: at.Y}},
		})
		return
	}
	if mouse != input.DispatchMouseEventTypeMouseMoved {
		p.pressed = mouse == input.DispatchMouseEventTypeMousePressed
	}
	event := input.DispatchMouseEventParams{Type: mouse, X: at.X, Y: at.Y}
	if p.pressed || mouse == input.DispatchMouseEventTypeMouseReleased {
		event.Button, event.ClickCount = input.MouseButtonLeft, 1
	}
	Call(p, input.DispatchMouseEvent, event)
}

// Keys presses and releases each key in turn. Package chromedp/kb names the keys
// that type nothing.
func (p *Page) Keys(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	Run(p, "press keys", chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// Hold holds down a key that types nothing, such as "ArrowLeft" with the code 37, for a time.
func (p *Page) Hold(key string, keyCode int64, length time.Duration) {
	p.t.Helper()
	event := input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeRawKeyDown, Key: key, Code: key, WindowsVirtualKeyCode: keyCode}
	Call(p, input.DispatchKeyEvent, event)
	time.Sleep(length)
	event.Type = input.DispatchKeyEventTypeKeyUp
	Call(p, input.DispatchKeyEvent, event)
}

// Type clicks a field and enters text, as pasting would.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	p.Click(selector)
	p.Wait(`document.activeElement.matches(%s)`, selector)
	Call(p, input.InsertText, input.InsertTextParams{Text: text})
}

// Upload chooses files in a file input.
func (p *Page) Upload(selector string, paths ...string) {
	p.t.Helper()
	Run(p, "choose files in "+selector, chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}
