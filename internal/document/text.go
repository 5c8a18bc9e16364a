package document

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text returns data as UTF-8 without a byte order mark. It understands UTF-16,
// which PowerShell's redirection writes. Plain UTF-8 is returned as it is, not copied.
func Text(data []byte) ([]byte, error) {
	if order := utf16Order(data); order != nil {
		if len(data)%2 != 0 {
			return nil, errors.New("the text looks like UTF-16 but is cut short; save it again as UTF-8")
		}
		data = fromUTF16(data, order)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if !utf8.Valid(data) {
		return nil, fmt.Errorf("line %d is not UTF-8; save the file as UTF-8", firstInvalidLine(data))
	}
	return data, nil
}

// fromUTF16 goes a character at a time, where utf16.Decode would hold the text three times over.
func fromUTF16(data []byte, order binary.ByteOrder) []byte {
	text := make([]byte, 0, len(data)/2)
	for ; len(data) > 0; data = data[2:] {
		char := rune(order.Uint16(data))
		if utf16.IsSurrogate(char) && len(data) >= 4 {
			if pair := utf16.DecodeRune(char, rune(order.Uint16(data[2:]))); pair != utf8.RuneError {
				char, data = pair, data[2:]
			}
		}
		text = utf8.AppendRune(text, char)
	}
	return text
}

// utf16Order goes by the byte order mark or, since every format here starts
// with an ASCII character, by which half of that character is zero.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xff && data[1] == 0xfe, data[0] != 0 && data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xfe && data[1] == 0xff, data[0] == 0 && data[1] != 0:
		return binary.BigEndian
	}
	return nil
}

func firstInvalidLine(data []byte) int {
	number := 0
	for line := range bytes.Lines(data) {
		number++
		if !utf8.Valid(line) {
			break
		}
	}
	return number
}

const noBreakSpace = "\u00a0"

// withLikelyCause adds to a syntax error what an editor, a chat or a web page
// may have put in the text, since the eye misses it and the parser does not name it.
func withLikelyCause(err error, text []byte) error {
	if strings.Contains(err.Error(), "unknown anchor") { // the parser would quote it, and it may be a password
		return errors.New("yaml: a value that starts with * refers to no anchor; if it is text, put it in quotes")
	}
	if looksLikeJSON(text) {
		return err
	}
	number := 0
	for line := range bytes.Lines(text) {
		number++
		switch line = bytes.TrimLeft(line, " "); {
		case bytes.HasPrefix(line, []byte("```")):
			return fmt.Errorf("%w; line %d is a Markdown fence, so remove it", err, number)
		case bytes.HasPrefix(line, []byte("\t")):
			return fmt.Errorf("%w; line %d is indented with a tab, so use spaces", err, number)
		case bytes.Contains(line, []byte(noBreakSpace)):
			return fmt.Errorf("%w; line %d has a no-break space, so replace it with a space", err, number)
		}
	}
	return err
}
