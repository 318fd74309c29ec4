package server

import (
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// clientListener gives connections with a deadline on each write and a lingering close.
type clientListener struct {
	net.Listener
	limit time.Duration
}

func (l clientListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return clientConn{conn, l.limit}, nil
}

type clientConn struct {
	net.Conn
	limit time.Duration
}

// Write fails if the client stops reading. One deadline for a whole answer would cut
// off a long export that is going well.
func (c clientConn) Write(p []byte) (written int, err error) {
	const step = 64 << 10
	for written < len(p) && err == nil {
		if err = c.SetWriteDeadline(time.Now().Add(c.limit)); err == nil {
			var n int
			n, err = c.Conn.Write(p[written:min(written+step, len(p))])
			written += n
		}
	}
	return written, err
}

// CloseWrite lets net/http deliver a refusal to a client that is still sending.
func (c clientConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return errors.ErrUnsupported
}

// Close is a lingering close: it ends the answer, and discards what the client still sends.
// Closing with bytes unread resets the connection, and a proxy then turns a refusal into a 502.
// net/http does not guard against that when the request says "Connection: close", as nginx's do.
func (c clientConn) Close() error {
	if c.CloseWrite() != nil || c.SetReadDeadline(time.Now().Add(lingerTimeout)) != nil {
		return c.Conn.Close()
	}
	go func() {
		defer c.Conn.Close()
		_, _ = io.Copy(io.Discard, c.Conn) // it ends at the client's close or the deadline
	}()
	return nil
}

// unusedConnections are those that have sent nothing yet. Browsers open them ahead
// of need, and net/http would wait five seconds for each before it stops.
type unusedConnections struct{ set sync.Map }

func (u *unusedConnections) note(conn net.Conn, state http.ConnState) {
	if state == http.StateNew {
		u.set.Store(conn, true)
	} else {
		u.set.Delete(conn)
	}
}

func (u *unusedConnections) close() {
	for conn := range u.set.Range {
		conn.(net.Conn).Close()
	}
}
