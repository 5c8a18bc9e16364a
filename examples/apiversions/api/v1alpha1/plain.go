package v1alpha1

import "github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"

// These plain conversions are what conversion-gen would write. They drop the
// group's name and the referenced resources without a second thought.

func machineToHub(in *Machine, out *v1beta1.Machine) error {
	out.Spec = specToHub(in.Spec)
	out.Status.InstanceID = in.Status.InstanceID
	return nil
}

func machineFromHub(in *v1beta1.Machine, out *Machine) error {
	out.Spec = specFromHub(in.Spec)
	out.Status.InstanceID = in.Status.InstanceID
	return nil
}

func clusterToHub(in *Cluster, out *v1beta1.Cluster) error {
	out.Spec.Network, out.Status.Ready = in.Spec.Network, in.Status.Ready
	if in.Spec.Bastion != nil {
		out.Spec.Bastion = new(specToHub(*in.Spec.Bastion))
	}
	if in.Status.Bastion != nil {
		out.Status.Bastion = &v1beta1.MachineStatus{InstanceID: in.Status.Bastion.InstanceID}
	}
	return nil
}

func clusterFromHub(in *v1beta1.Cluster, out *Cluster) error {
	out.Spec.Network, out.Status.Ready = in.Spec.Network, in.Status.Ready
	if in.Spec.Bastion != nil {
		out.Spec.Bastion = new(specFromHub(*in.Spec.Bastion))
	}
	if in.Status.Bastion != nil {
		out.Status.Bastion = &MachineStatus{InstanceID: in.Status.Bastion.InstanceID}
	}
	return nil
}

func specToHub(in MachineSpec) v1beta1.MachineSpec {
	out := v1beta1.MachineSpec{Flavor: in.Flavor, Tags: in.Tags}
	if in.ServerGroupID != "" {
		out.ServerGroup = &v1beta1.ServerGroup{ID: in.ServerGroupID}
	}
	return out
}

func specFromHub(in v1beta1.MachineSpec) MachineSpec {
	out := MachineSpec{Flavor: in.Flavor, Tags: in.Tags}
	if in.ServerGroup != nil {
		out.ServerGroupID = in.ServerGroup.ID
	}
	return out
}
