package cluster

import (
	"bufio"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const program = "github.com/poolwright/poolwright/e2e/internal/testcluster"

// Launch runs the testcluster program with the given flags, and returns its
// kubeconfig file once it serves. The program ends on stop, or with this process.
func Launch(flags ...string) (kubeconfig string, stop func() error, err error) {
	dir, err := os.MkdirTemp("", "testcluster")
	if err != nil {
		return "", nil, err
	}
	command := exec.Command("go", append(append([]string{"run", program}, flags...), dir)...)
	command.Stderr = os.Stderr
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr, command.Start()); err != nil {
		return "", nil, errors.Join(err, os.RemoveAll(dir))
	}
	stop = func() error {
		if err := errors.Join(stdin.Close(), command.Wait()); err != nil {
			return fmt.Errorf("testcluster, whose logs are in %s: %w", dir, err)
		}
		return os.RemoveAll(dir)
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return "", nil, errors.Join(err, stop())
	}
	return filepath.Clean(strings.TrimSpace(line)), stop, nil
}

// Connect reaches a running testcluster. It refuses any server that is not on loopback.
func Connect(kubeconfig string, addToScheme ...func(*runtime.Scheme) error) (Cluster, error) {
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
	config.QPS = -1
	scheme, err := newScheme(addToScheme...)
	if err != nil {
		return Cluster{}, err
	}
	c, err := client.New(config, client.Options{Scheme: scheme})
	if err != nil {
		return Cluster{}, err
	}
	return Cluster{Client: client.WithFieldValidation(c, metav1.FieldValidationStrict), Config: config, Kubeconfig: data}, nil
}
