package fixed

// Angles are in ten-thousandths of a radian, 0 straight up and positive to the
// right.
const (
	Radian = 10_000
	// HalfTurn is π, rounded.
	HalfTurn = 31_416
)

// The series work in units of 2^-30.
const (
	one    = 1 << 30
	halfPi = 1_686_629_713
)

// Wrap returns the same direction as an angle from -HalfTurn to HalfTurn.
func Wrap(angle int64) int64 {
	angle %= 2 * HalfTurn
	switch {
	case angle > HalfTurn:
		return angle - 2*HalfTurn
	case angle < -HalfTurn:
		return angle + 2*HalfTurn
	}
	return angle
}

// Heading returns the offset of the given length in an angle's direction.
// Opposite angles give exactly mirrored offsets.
func Heading(angle, length int64) Point {
	angle = Wrap(angle)
	x := Div(Abs(angle)*one, Radian)
	sin, cos := sine(min(x, 2*halfPi-x)), sine(halfPi-x)
	if angle < 0 {
		sin = -sin
	}
	return Point{Div(sin*length, one), Div(-cos*length, one)}
}

// sine sums the Taylor series to x^13, for x within about ±π/2.
func sine(x int64) int64 {
	square := x * x / one
	sum := int64(one)
	sum = one - square*sum/(12*13*one)
	sum = one - square*sum/(10*11*one)
	sum = one - square*sum/(8*9*one)
	sum = one - square*sum/(6*7*one)
	sum = one - square*sum/(4*5*one)
	sum = one - square*sum/(2*3*one)
	return x * sum / one
}

// Angle returns the direction of an offset, or 0 for no offset.
func (p Point) Angle() int64 {
	across, up := Abs(p.X), Abs(p.Y)
	var angle int64
	switch {
	case across > up:
		angle = halfPi - arctangent(up*one/across)
	case up > 0:
		angle = arctangent(across * one / up)
	}
	if p.Y > 0 {
		angle = 2*halfPi - angle
	}
	if p.X < 0 {
		angle = -angle
	}
	return Div(angle*Radian, one)
}

// arctangent sums the Taylor series to x^13, for x from 0 to 1. The series is
// slow near 1, so the upper part is measured from π/4.
func arctangent(x int64) int64 {
	var from int64
	if x > one*2/5 {
		from, x = halfPi/2, (x-one)*one/(x+one)
	}
	square := x * x / one
	var sum int64
	for n := int64(13); n >= 1; n -= 2 {
		sum = one/n - square*sum/one
	}
	return from + x*sum/one
}
