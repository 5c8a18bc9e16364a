package report_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

func TestTableKeepsEachRowOnOneLine(t *testing.T) {
	assert.Equal(t, "NAME   ID  NOTE\na b c  -   ok\n", report.Table([][]string{{"NAME", "ID", "NOTE"}, {"a\tb\nc", "", "ok"}}))
}

func TestSome(t *testing.T) {
	assert.Equal(t, "a, b", report.Some([]string{"a", "b"}, 2, ", "))
	assert.Equal(t, "a, and 2 more", report.Some([]string{"a", "b", "c"}, 1, ", "))
}

func TestALongMessageIsCutAtAWholeCharacter(t *testing.T) {
	message := report.Condition("Ready", metav1.ConditionFalse, "Long", strings.Repeat("é", 20000)).Message
	assert.Len(t, message, 32767)
	assert.True(t, utf8.ValidString(message))
}
