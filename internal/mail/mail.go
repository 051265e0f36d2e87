// Package mail hands plain-text messages to an SMTP server.
package mail

import (
	"context"
	"errors"
	"fmt"
	netmail "net/mail"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"
)

const sendTimeout = 30 * time.Second

// ErrRecipientRefused means that trying again would not help.
var ErrRecipientRefused = errors.New("the mail server refused the recipient")

// Options say where mail goes.
type Options struct {
	SMTPURL   string        `name:"smtp-url" env:"WAYSTONE_SMTP_URL" placeholder:"URL" help:"Mail server: smtp://user:password@host:587 (STARTTLS) or smtps://user:password@host:465. Unset: no mail is sent."`
	MailFrom  string        `env:"WAYSTONE_MAIL_FROM" placeholder:"ADDRESS" help:"Sender of mail, such as 'My Game <noreply@example.com>'. Unset: noreply at the public URL's host."`
	MailRetry time.Duration `env:"WAYSTONE_MAIL_RETRY" default:"10s" positive:"" help:"First wait after mail fails. It doubles, up to ten minutes."`
}

// Message is one plain-text mail.
type Message struct {
	To, Subject, Body string
}

// Sender sends through one SMTP server.
type Sender struct {
	client *gomail.Client
	from   string
}

// NewSender checks the settings. It does not connect, since a mail outage must not stop a start.
func NewSender(smtpURL, from string) (*Sender, error) {
	if _, err := netmail.ParseAddress(from); err != nil {
		return nil, fmt.Errorf("WAYSTONE_MAIL_FROM %q is not an address such as noreply@example.com", from)
	}
	server, err := url.Parse(smtpURL)
	if err != nil || server.Hostname() == "" || (server.Scheme != "smtp" && server.Scheme != "smtps") {
		// The parser's message repeats the URL, password and all.
		return nil, errors.New("WAYSTONE_SMTP_URL is not a URL such as smtp://user:password@host:587 (percent-encode / # ? in the password)")
	}
	client, err := gomail.NewClient(server.Hostname(), clientOptions(server)...)
	if err != nil {
		return nil, fmt.Errorf("WAYSTONE_SMTP_URL: %w", err)
	}
	return &Sender{client: client, from: from}, nil
}

// clientOptions insist on TLS, because mail carries reset links, except toward this machine or
// when the URL ends in ?tls=off.
func clientOptions(server *url.URL) []gomail.Option {
	port, policy, auth := 587, gomail.TLSMandatory, gomail.SMTPAuthAutoDiscover
	options := []gomail.Option{gomail.WithTimeout(sendTimeout)}
	address, _ := netip.ParseAddr(server.Hostname())
	if server.Scheme == "smtps" {
		port, options = 465, append(options, gomail.WithSSL())
	} else if address.IsLoopback() || server.Hostname() == "localhost" || server.Query().Get("tls") == "off" {
		policy, auth = gomail.NoTLS, gomail.SMTPAuthPlainNoEnc
	}
	if chosen, err := strconv.Atoi(server.Port()); err == nil {
		port = chosen
	}
	if password, ok := server.User.Password(); ok {
		options = append(options, gomail.WithSMTPAuth(auth), gomail.WithUsername(server.User.Username()), gomail.WithPassword(password))
	}
	return append(options, gomail.WithTLSPolicy(policy), gomail.WithPort(port))
}

// Send returns once the server has accepted the message.
func (s *Sender) Send(ctx context.Context, message Message) error {
	// Unencoded lines keep a link whole for people who copy it from the source.
	letter := gomail.NewMsg(gomail.WithEncoding(gomail.NoEncoding), gomail.WithNoDefaultUserAgent())
	if err := letter.From(s.from); err != nil {
		return fmt.Errorf("address mail: %w", err)
	}
	if err := letter.To(message.To); err != nil {
		return fmt.Errorf("%w: %w", ErrRecipientRefused, err)
	}
	letter.Subject(message.Subject)
	letter.SetBodyString(gomail.TypeTextPlain, message.Body)

	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	err := s.client.DialAndSendWithContext(ctx, letter)
	if refusal, ok := errors.AsType[*gomail.SendError](err); ok && refusesRecipient(refusal) {
		return fmt.Errorf("%w (SMTP %d)", ErrRecipientRefused, refusal.ErrorCode())
	}
	if err != nil {
		return fmt.Errorf("send mail: %w", err)
	}
	return nil
}

// refusesRecipient leaves out refusals by policy (5.7.x, such as "relay denied"): those are the
// operator's to mend, and the mail should wait for that.
func refusesRecipient(refusal *gomail.SendError) bool {
	const notSignedIn = 530
	return refusal.Reason == gomail.ErrSMTPRcptTo && refusal.ErrorCode() >= 500 && refusal.ErrorCode() != notSignedIn &&
		!strings.HasPrefix(refusal.EnhancedStatusCode(), "5.7.")
}
