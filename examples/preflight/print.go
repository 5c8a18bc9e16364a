package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/internal/report"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

// images has a line for each pool.
func images(install pools.Install) string {
	var text strings.Builder
	for _, pool := range append(install.Compute(), install.ControlPlane()) {
		image := pool.ImageQuery().Own
		if image.IsZero() {
			image, _ = install.Image(pool) // the build has found it already
		}
		fmt.Fprintf(&text, "Pool %s boots %s\n", pool.Spec.Name, nameOf(image))
	}
	return text.String()
}

func nameOf(image machineset.Image) string {
	if offer := image.Marketplace; offer != nil {
		return strings.Join([]string{offer.Publisher, offer.Offer, offer.SKU, offer.Version}, ":")
	}
	return cmp.Or(image.ID, image.Name, image.URL, "the installer's upload")
}

func table(machines []quota.MachineInfo) string {
	rows := [][]string{{"MACHINES", "TYPE", "ZONE", "REPLICAS"}}
	for _, m := range machines {
		if m.ControlPlane {
			m.Name += " (control plane)"
		}
		rows = append(rows, []string{m.Name, m.InstanceType, m.Zone, fmt.Sprint(m.Replicas)})
	}
	return report.Table(rows)
}
