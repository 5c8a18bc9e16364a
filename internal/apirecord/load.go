package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var notPublic = regexp.MustCompile(`/(internal|examples)(/|$)`)

// describeModule reads the public packages' export data, as the compiler does for an importer.
func describeModule() ([]string, error) {
	modules, err := goList("-m")
	if err != nil {
		return nil, err
	}
	paths, err := goList("./...")
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, notPublic.MatchString)
	exports, err := goList(append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...)
	if err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, line := range exports {
		path, file, _ := strings.Cut(line, " ")
		files[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })

	var lines []string
	for _, path := range paths {
		pkg, err := packages.Import(path)
		if err != nil {
			return nil, err
		}
		lines = append(lines, describer{module: modules[0], pkg: pkg}.describe()...)
	}
	return lines, nil
}

func goList(args ...string) ([]string, error) {
	list := exec.Command("go", append([]string{"list"}, args...)...)
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n"), nil
}
