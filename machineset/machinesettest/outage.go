package machinesettest

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

// An Outage keeps new machines from becoming ready. Those that are ready stay so.
type Outage struct {
	// Zone and InstanceType choose the machines. Empty matches any.
	Zone, InstanceType string
	// Message makes them fail for good, in these words. Without one they stall until the outage ends.
	Message string
}

// SetOutages replaces the cluster's outages. With none, new machines boot again.
func (c *Cluster) SetOutages(outages ...Outage) {
	if c == nil {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.outages = append([]Outage(nil), outages...)
}

// outageOf returns the outage that a set's machine meets, or nil. Holder has the machine's spec.
func (c *Cluster) outageOf(set, holder *unstructured.Unstructured) *Outage {
	if len(c.outages) == 0 {
		return nil
	}
	view := viewOf(holder)
	meaning, spec := cloud.OfObject(view), view.MachineSpec()
	zone := cmp.Or(jsonpath.Parse("spec.template.spec.failureDomain").Text(set.Object), meaning.SiteOf(spec).Zone,
		set.GetAnnotations()[machineset.FailureDomainAnnotation])
	for _, outage := range c.outages {
		if cmp.Or(outage.Zone, zone) == zone && (outage.InstanceType == "" || outage.InstanceType == meaning.TypeOf(spec)) {
			return &outage
		}
	}
	return nil
}

// specHolder returns what a Cluster API set or Machine refers to for its machine spec, or else the object itself.
func (c *Cluster) specHolder(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if i := indexOf(c.objects, templateOf(obj)); i >= 0 {
		return c.objects[i]
	}
	return obj
}
