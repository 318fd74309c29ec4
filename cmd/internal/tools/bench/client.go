package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"
)

// connection is an HTTP client for one connection. It takes less of the cores
// that it shares with the server than an [http.Client] would.
type connection struct {
	net.Conn
	answers *bufio.Reader
	request []byte
}

func dial(address string) (*connection, error) {
	c, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &connection{Conn: c, answers: bufio.NewReader(c)}, nil
}

func (c *connection) get(path string, body io.Writer) error {
	c.request = fmt.Appendf(c.request[:0], "GET %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n\r\n", path, c.RemoteAddr(), token)
	if err := c.exchange(body); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// upload sends a start line and some lines after it.
func (c *connection) upload(start, lines []byte) error {
	c.request = fmt.Appendf(c.request[:0], "POST /api/v1/recordings HTTP/1.1\r\nHost: bench\r\nContent-Type: application/x-ndjson\r\n"+
		"X-Recording-Key: 0123456789abcdef0123456789abcdef\r\nContent-Length: %d\r\n\r\n", len(start)+len(lines))
	c.request = append(append(c.request, start...), lines...)
	return c.exchange(io.Discard)
}

func (c *connection) exchange(body io.Writer) error {
	if _, err := c.Write(c.request); err != nil {
		return err
	}
	answer, err := http.ReadResponse(c.answers, nil)
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(answer.Body) // the status is reported even without a body
		return fmt.Errorf("%s: %.200s", answer.Status, text)
	}
	_, err = io.Copy(body, answer.Body)
	return err
}

func percentile[T time.Duration | float64](values []T, p int) T {
	return slices.Sorted(slices.Values(values))[len(values)*p/100]
}

func median[T time.Duration | float64](values []T) T { return percentile(values, 50) }

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }
