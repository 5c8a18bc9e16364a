package cluster

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const program = "github.com/poolwright/poolwright/e2e/internal/testcluster"

// Launch runs the testcluster program with the given flags, calls use once it
// serves, and stops it. It is for a TestMain, and returns an exit code. While
// writing a test, name a running testcluster's file in E2E_KUBECONFIG instead.
func Launch(flags []string, use func(Cluster) (code int)) int {
	connected := func(kubeconfig string) error {
		cluster, err := connect(kubeconfig)
		if err == nil && use(cluster) != 0 {
			return errors.New("the tests failed")
		}
		return err
	}
	var err error
	if running := os.Getenv("E2E_KUBECONFIG"); running != "" {
		err = connected(running)
	} else {
		err = launch(flags, connected)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func launch(flags []string, use func(kubeconfig string) error) error {
	dir, err := os.MkdirTemp("", "testcluster")
	if err != nil {
		return err
	}
	command := exec.Command("go", slices.Concat([]string{"run", program}, flags, []string{dir})...)
	command.Stderr = os.Stderr
	// The program ends with its input, so it cannot outlive this process.
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return errors.Join(err, os.RemoveAll(dir))
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err == nil {
		err = use(strings.TrimSpace(line))
	}
	if err := errors.Join(err, stdin.Close(), command.Wait()); err != nil {
		return fmt.Errorf("%w\ntestcluster's logs are in %s", err, dir)
	}
	return os.RemoveAll(dir)
}

// connect reaches a running testcluster. It refuses any server that is not on loopback.
func connect(kubeconfig string) (Cluster, error) {
	log.SetLogger(logr.Discard())
	data, err := os.ReadFile(kubeconfig)
	if err != nil {
		return Cluster{}, err
	}
	config, err := clientcmd.RESTConfigFromKubeConfig(data)
	if err != nil {
		return Cluster{}, err
	}
	if address, err := url.Parse(config.Host); err != nil || address.Hostname() != loopback {
		return Cluster{}, fmt.Errorf("%s names %s, but tests run only against %s", kubeconfig, config.Host, loopback)
	}
	config.QPS, config.WarningHandler = -1, rest.NoWarnings{}
	scheme, err := newScheme()
	if err != nil {
		return Cluster{}, err
	}
	c, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return Cluster{}, err
	}
	return Cluster{Client: client.WithFieldValidation(c, metav1.FieldValidationStrict), Config: config, Kubeconfig: data}, nil
}
