package main

import (
	"errors"
	"regexp"
	"strings"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/machineset"
)

var amiOwner = regexp.MustCompile(`^\s*(ami-\w+)\s*=\s*(\d{12})\s*$`)

type arguments struct {
	stream, objects string
	knownStreams    []string
	json            bool
	options         bootimage.Options
}

func parseFlags(args []string, s cli.Streams) (given arguments, err error) {
	options := &given.options
	options.Architecture, options.AMIOwners = machineset.AMD64, map[string]string{}

	flags := s.Flags(usage)
	flags.StringVar(&given.stream, "stream", "", "the release's stream, or its coreos-bootimages ConfigMap, in a `FILE`")
	flags.Func("known-stream", "a `FILE` with another release's stream, whose images are stock (repeatable)", func(file string) error {
		if file == "" {
			return errors.New("name a file")
		}
		given.knownStreams = append(given.knownStreams, file)
		return nil
	})
	flags.Func("arch", "the control plane's `ARCH`, for sets that name none (default amd64)", func(name string) (err error) {
		options.Architecture, err = machineset.ParseArchitecture(name)
		return err
	})
	flags.BoolVar(&options.MultiArch, "multi-arch", false, "the cluster has several architectures, so skip sets that name none")
	flags.Func("ami-owner", "who owns an AMI, as `AMI=ACCOUNT` (repeatable)", func(pair string) error {
		parts := amiOwner.FindStringSubmatch(pair)
		if parts == nil {
			return errors.New("write an AMI ID, = and a 12-digit account, such as ami-0123456789abcdef0=531415883065")
		}
		options.AMIOwners[parts[1]] = parts[2]
		return nil
	})
	flags.Var((*cli.List)(&options.WindowsLicenseAMIs), "windows-license-ami", "an `AMI` that includes a Windows license, if no stream lists it (repeatable)")
	flags.StringVar(&options.InfraID, "infra-id", "", "the cluster's infrastructure `NAME`, for sets that name no cluster")
	flags.StringVar(&options.Region, "region", "", "the AWS `REGION`, for sets that name no region or zone")
	flags.BoolVar(&options.AzureStack, "azure-stack", false, "the cloud is an Azure Stack Hub")
	flags.StringVar(&options.GlanceImage, "glance-image", "", "the `NAME` under which the stream's OpenStack disk is uploaded")
	flags.Var((*cli.List)(&options.EarlierGlanceImages), "earlier-glance-image", "the `NAME` of an earlier upload, which may be replaced (repeatable)")
	addTemplate := func(stock bool) func(string) error {
		return func(pair string) error {
			name, version, _ := strings.Cut(pair, "=")
			if name == "" || version == "" {
				return errors.New("write a template's name or path, = and its product version, such as demo-rhcos-east=9.6.20260110-0")
			}
			options.VSphereTemplates = append(options.VSphereTemplates, bootimage.VSphereTemplate{Name: name, Version: version, Stock: stock})
			return nil
		}
	}
	flags.Func("vsphere-template", "a vSphere template's product version, as `NAME=VERSION` (repeatable)", addTemplate(false))
	flags.Func("stock-vsphere-template", "the same, as `NAME=VERSION`, for an unchanged import under a name of your own (repeatable)", addTemplate(true))
	flags.BoolVar(&given.json, "json", false, "print JSON, with each changed object and its patch")

	given.objects, err = cli.Parse(flags, args)
	switch {
	case err != nil:
	case given.objects != "" && given.stream == "":
		err = errors.New("give the release's stream with -stream FILE")
	case given.objects == "" && given.stream != "":
		err = errors.New("give a file of objects, or - for standard input")
	default:
		err = cli.CheckStdin(append([]string{given.objects, given.stream}, given.knownStreams...)...)
	}
	return given, err
}
