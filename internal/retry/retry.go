// Package retry gives HTTP requests a timeout and a bounded number of tries.
package retry

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"
)

const (
	tries = 3
	// longestWait is the most that is waited for a rate limit. With a longer one the request fails.
	longestWait = 2 * time.Minute
	// rateLimitWait is the least that GitHub asks for when it does not say how long.
	rateLimitWait = time.Minute
	firstWait     = 200 * time.Millisecond
	answerTimeout = 30 * time.Second
)

// Client returns an HTTP client that waits out rate limits, and tries again after a passing fault
// when that cannot do a thing twice.
func Client() *http.Client {
	base := &http.Transport{Proxy: http.ProxyFromEnvironment, ResponseHeaderTimeout: answerTimeout, TLSHandshakeTimeout: answerTimeout, MaxIdleConnsPerHost: 8}
	base.DialContext = (&net.Dialer{Timeout: answerTimeout / 3}).DialContext
	return &http.Client{Transport: transport{base}, Timeout: tries * (answerTimeout + longestWait)}
}

type transport struct{ base http.RoundTripper }

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	for try := 1; ; try++ {
		response, err := t.base.RoundTrip(request)
		wait, again := waitAfter(request, response, try)
		if !again || try == tries || wait > longestWait {
			return response, err
		}
		if response != nil {
			_ = response.Body.Close()
		}
		select {
		case <-request.Context().Done():
			return nil, request.Context().Err()
		case <-time.After(wait):
		}
		if request = request.Clone(request.Context()); request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
}

func waitAfter(request *http.Request, response *http.Response, try int) (wait time.Duration, again bool) {
	if response == nil || response.StatusCode >= http.StatusInternalServerError {
		return firstWait << (try - 1), request.Method != http.MethodPost
	}
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode != http.StatusForbidden {
		return 0, false
	}
	if seconds, err := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if reset, err := strconv.ParseInt(response.Header.Get("X-Ratelimit-Reset"), 10, 64); err == nil && response.Header.Get("X-Ratelimit-Remaining") == "0" {
		return time.Until(time.Unix(reset, 0)) + time.Second, true
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 1<<16)) // what could be read is passed on
	_ = response.Body.Close()
	response.Body = io.NopCloser(bytes.NewReader(body))
	return rateLimitWait << (try - 1), response.StatusCode == http.StatusTooManyRequests || bytes.Contains(body, []byte("secondary rate limit"))
}
