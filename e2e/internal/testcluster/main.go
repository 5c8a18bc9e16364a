// Command testcluster runs a cluster on loopback in which only the cloud is played:
// kube-apiserver, etcd, the garbage collector, and the webhooks and controllers of
// Machine API and Cluster API.
//
//	testcluster [-controllers=false] DIR
//
// It keeps its logs and a kubeconfig in DIR, prints that file's name once it serves,
// and stops on an interrupt or at the end of standard input.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
)

func main() {
	controllers := flag.Bool("controllers", true, "run the controllers and the cloud, and not only the webhooks")
	flag.Parse()
	if err := run(flag.Arg(0), *controllers); err != nil {
		fmt.Fprintln(os.Stderr, "testcluster:", err)
		os.Exit(1)
	}
}

func run(dir string, controllers bool) error {
	if dir == "" {
		return errors.New("name a folder for the kubeconfig and the logs")
	}
	logFile, err := os.Create(filepath.Join(dir, "controllers.log"))
	if err != nil {
		return err
	}
	defer logFile.Close()
	logger := logr.FromSlogHandler(slog.NewTextHandler(logFile, nil))
	ctrl.SetLogger(logger)
	klog.SetLogger(logger)

	ctx, stop := context.WithCancel(ctrl.SetupSignalHandler())
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // an error ends the input too
		stop()
	}()

	return cluster.Serve(cluster.Options{Webhooks: webhookConfigurations()}, func(server cluster.Cluster) error {
		kubeconfig := filepath.Join(dir, "kubeconfig")
		// Machine API's webhooks find their cluster through the environment.
		if err := errors.Join(os.WriteFile(kubeconfig, server.Kubeconfig, 0o600), os.Setenv("KUBECONFIG", kubeconfig)); err != nil {
			return err
		}
		manager, err := newManager(ctx, server, controllers)
		if err != nil {
			return err
		}
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return manager.Start(ctx) })
		if controllers {
			group.Go(func() error { return collectGarbage(ctx, kubeconfig, logFile) })
		}
		group.Go(func() error { return announce(ctx, manager, kubeconfig) })
		return group.Wait()
	})
}

func newManager(ctx context.Context, server cluster.Cluster, controllers bool) (ctrl.Manager, error) {
	manager, err := ctrl.NewManager(server.Config, ctrl.Options{
		Scheme:     server.Client.Scheme(),
		Cache:      machineAPICache(),
		Client:     client.Options{Cache: &client.CacheOptions{Unstructured: true}},
		Controller: config.Controller{CacheSyncTimeout: 10 * time.Minute},
		Metrics:    metrics.Options{BindAddress: "0"},
		// Nothing that the controllers do outlives the server.
		GracefulShutdownTimeout: new(time.Duration(0)),
		WebhookServer: webhook.NewServer(webhook.Options{
			Host: server.Webhooks.LocalServingHost, Port: server.Webhooks.LocalServingPort, CertDir: server.Webhooks.LocalServingCertDir,
		}),
	})
	if err != nil {
		return nil, err
	}
	parts := []func(context.Context, ctrl.Manager, client.Client) error{addMachineAPIWebhooks, addClusterAPIWebhooks}
	if controllers {
		parts = append(parts, addMachineAPIControllers, addClusterAPIControllers, addCloud)
	}
	for _, add := range parts {
		if err := add(ctx, manager, server.Client); err != nil {
			return nil, err
		}
	}
	return manager, nil
}

// collectGarbage removes the Machines of a deleted set, which no machine controller does.
func collectGarbage(ctx context.Context, kubeconfig string, log io.Writer) error {
	command := exec.CommandContext(ctx, filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kube-controller-manager"),
		"--kubeconfig", kubeconfig, "--controllers=garbage-collector-controller", "--secure-port=0", "--leader-elect=false", "--kube-api-qps=200")
	command.Stdout, command.Stderr = log, log
	err := command.Run()
	select {
	case <-ctx.Done():
		return nil
	default:
		return errors.Join(errors.New("kube-controller-manager ended"), err)
	}
}

func announce(ctx context.Context, manager ctrl.Manager, kubeconfig string) error {
	serving := manager.GetWebhookServer().StartedChecker()
	err := wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, func(context.Context) (bool, error) { return serving(nil) == nil, nil })
	if err == nil {
		_, err = fmt.Println(kubeconfig)
	}
	return err
}
