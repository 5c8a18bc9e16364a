package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

var (
	generationPath         = jsonpath.Parse("metadata.generation")
	observedGenerationPath = jsonpath.Parse("status.observedGeneration")
	deletePolicyPath       = jsonpath.Parse("spec.deletePolicy")
	upToDateReplicasPath   = jsonpath.Parse("status.upToDateReplicas")
)

// A setReport is what a set's status says of its machines.
type setReport struct {
	replicas, ready int32
	// given says that there is a status, and observed that it names the generation
	// that it is about, as every controller's does. One written by hand is taken at its word.
	given, observed bool
	// stale says that the set has changed since.
	stale bool
}

func readSetReport(set *item) (report setReport) {
	if set == nil {
		return report
	}
	replicas, _ := statusReplicasPath.Count(set.Object)
	ready, _ := readyReplicasPath.Count(set.Object)
	observed, _ := observedGenerationPath.Count(set.Object)
	generation, _ := generationPath.Count(set.Object)
	return setReport{
		replicas: max(replicas, ready), ready: ready,
		// A typed set always has its status.replicas.
		given:    replicas > 0 || ready > 0 || observed > 0,
		observed: observed > 0, stale: observed > 0 && observed < generation,
	}
}

// A census is what is known of a domain's machines.
type census struct {
	report setReport
	// listed says that machines has all of the set's Machines, oldest first.
	listed   bool
	machines []machine
	counts   sizing.Machines
	// unready is how many of them are surely not ready, and surely still there.
	unready int32
	// nodesAreReady says that a Machine API set counts every machine's Node as ready, a failed one's too.
	nodesAreReady bool
}

// takeCensus counts a domain's machines. Watched says that a controller reports on some set of the pool.
func takeCensus(d domain, objects *index, watched bool) census {
	c := census{report: readSetReport(d.live), listed: true}
	if d.live == nil {
		return c
	}
	if generation, _ := generationPath.Count(d.live.Object); watched && !c.report.given && generation > 0 {
		c.report.stale = true // its first status is still to come
	}
	c.machines = objects.machinesOf(d.live)
	c.listed = len(c.machines) > 0 || c.report.replicas == 0 && (d.now.Replicas == 0 || objects.listsMachines[d.id.Group])
	if c.listed && d.id.GroupKind != object.MachineDeployment {
		c.countMachines(d)
	} else {
		c.countReported(d)
	}
	return c
}

// countReported goes by totals, with no knowledge of which machine the controller would remove.
func (c *census) countReported(d domain) {
	replicas, report, counts := d.now.Replicas, c.report, &c.counts
	inDoubt := d.id.IsClusterAPI() && d.live.condition("MachinesReady")["status"] == string(metav1.ConditionUnknown)
	if c.listed {
		report.ready, report.stale = c.count(machine.staysUp), false
		inDoubt = c.count(machine.staysInDoubt) > 0
	}
	upToDate, rolls := upToDateReplicasPath.Count(d.live.Object)
	most := replicas
	switch {
	case d.id.GroupKind == object.MachineDeployment && rolls && upToDate < report.replicas:
		most = sum(replicas, surgeOf(d.live.Object, replicas))
		counts.Order = sizing.UntoldOrder // it shrinks its old and new sets in proportion
	case d.id.IsClusterAPI() || !report.observed && !report.stale:
	case deletePolicyPath.Text(d.live.Object) == "Oldest":
		counts.Order = sizing.AnyOrder
	default:
		counts.Order = sizing.UntoldOrder // one without a Node goes first, but one whose Node is not ready does not
	}
	// For some seconds Cluster API counts deleted machines as ready, in a status that looks current.
	counts.Lingering = d.id.IsClusterAPI() && report.observed && report.ready > most
	if report.stale {
		return
	}
	counts.Ready, counts.Unready = min(report.ready, replicas), max(replicas-report.ready, 0)
	if counts.First = max(replicas-report.replicas, 0); inDoubt {
		counts.Unready = counts.First
	}
	// Any of the machines that it counts beyond its replicas may be among the ready ones.
	if report.observed && !c.listed && most == replicas {
		counts.Ready = max(report.ready-max(report.replicas-replicas, 0), 0)
	}
}

// countMachines goes by the Machines, in the order in which their controller removes them.
func (c *census) countMachines(d domain) {
	if !d.id.IsClusterAPI() {
		c.doubtFailures()
	}
	replicas, counts := d.now.Replicas, &c.counts
	active, wereUp, goesFirst := c.count(machine.stays), c.count(machine.staysUp), c.firstToGo(d)

	// The controller has yet to remove the machines beyond the replicas.
	excess := max(active-replicas, 0)
	counts.Lingering = excess > 0 && slices.ContainsFunc(c.machines, func(m machine) bool { return m.markedByUs() && !m.leaving }) ||
		d.id.IsClusterAPI() && c.report.observed && wereUp > replicas
	markedAndUp := func(m machine) bool { return m.deleteMark != nil && m.up }
	for _, chosen := range []func(machine) bool{markedAndUp, func(m machine) bool { return m.deleteMark != nil }, goesFirst} {
		for i, m := range c.machines {
			if excess > 0 && !m.leaving && chosen(m) {
				c.machines[i].leaving = true
				excess--
			}
		}
	}

	// The status may know of machines that the list does not.
	up, unlisted := c.count(machine.staysUp), max(c.report.replicas-active, 0)
	if d.id.IsClusterAPI() {
		unlisted = max(c.report.replicas-int32(len(c.machines)), 0) // it counts those that drain
	}
	counts.Ready = max(up-excess, 0)
	if !d.id.IsClusterAPI() && c.report.stale {
		counts.Ready = 0
	} else if !d.id.IsClusterAPI() && c.report.given {
		counts.Ready = max(min(up, c.report.ready-unlisted-(wereUp-up))-excess, 0)
	}
	counts.Missing = max(replicas-active-unlisted, 0)
	c.unready = max(c.count(func(m machine) bool { return !m.up && !m.inDoubt && !m.leaving })-excess, 0)
	counts.Unready = c.unready + counts.Missing
	counts.Order, counts.First = sizing.AnyOrder, counts.Missing
	c.nodesAreReady = !d.id.IsClusterAPI() && excess+unlisted == 0 && c.report.ready >= active && counts.Ready+c.count(machine.staysInDoubt) == active
	if !c.markedByOthers() {
		counts.First += c.count(func(m machine) bool { return !m.leaving && goesFirst(m) })
		if d.id.IsClusterAPI() && excess+unlisted == 0 || c.nodesAreReady {
			counts.Order = sizing.UnreadyFirst
		}
	}
	if slices.ContainsFunc(c.machines, func(m machine) bool { return m.inDoubt && !m.terminating() }) {
		counts.Unready, counts.First = counts.Missing, counts.Missing // the controller takes those in doubt for unready too
	}
	counts.Draining = int32(len(c.machines)) - c.count(machine.stays) + excess
	counts.Unlisted = unlisted > 0
}

// doubtFailures finds the failed Machine API machines that may still work: their set
// counts more ready Nodes than its other Machines have.
func (c *census) doubtFailures() {
	if c.report.ready <= c.count(machine.staysUp) {
		return
	}
	for i, m := range c.machines {
		if m.failure != nil && m.hasNode() {
			c.machines[i].ailing, c.machines[i].inDoubt = true, true
		}
	}
}

// markedByOthers says that a machine which may be ready would be the first to go, whichever we meant.
func (c *census) markedByOthers() bool {
	return slices.ContainsFunc(c.machines, func(m machine) bool {
		return (m.up || m.inDoubt) && !m.leaving && m.deleteMark != nil && !m.markedByUs()
	})
}

// firstToGo tells the unready machines that the controller removes before any that is up.
func (c *census) firstToGo(d domain) func(machine) bool {
	var oldestUp, newestUp string
	for _, m := range c.machines {
		if m.staysUp() {
			if newestUp = m.created(); oldestUp == "" {
				oldestUp = newestUp
			}
		}
	}
	policy := deletePolicyPath.Text(d.live.Object)
	return func(m machine) bool {
		switch {
		case m.up:
			return false
		case d.id.IsClusterAPI() || m.failure != nil || newestUp == "":
			return true
		}
		return (policy != "Newest" || m.created() > newestUp) && (policy != "Oldest" || m.created() < oldestUp)
	}
}

func (c *census) count(matches func(machine) bool) (count int32) {
	for _, m := range c.machines {
		if matches(m) {
			count++
		}
	}
	return count
}
