package quota_test

import (
	"fmt"
	"log"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/quota"
)

func Example() {
	// Package awsclient looks these two up.
	instanceTypes := []machineset.InstanceType{{Name: "g5.2xlarge", VCPUs: 8, MemoryMiB: 32768}}
	limits := []quota.Limit{
		{Quota: "ec2/L-DB2E81BA", Max: 64, InUse: 16},
		{Quota: "ebs/L-7A658B76", Max: 51200, InUse: 960, Default: true},
	}

	pool, err := machineset.Build(machineset.Pool{Name: "gpu", Autoscaling: &machineset.Autoscaling{Max: 9}}, aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo", Region: "us-east-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "g5.2xlarge", Zones: []string{"us-east-1a"}},
	}, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	machines, err := quota.Machines(pool.Objects())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(quota.Check(machines, limits, quota.Options{InstanceTypes: instanceTypes, Peak: true}))
	// Output:
	// QUOTA                                      NEED  IN USE  LIMIT            OUTCOME  ASKED BY
	// ebs/L-7A658B76 (gp3 GiB)                   1080  960     51200 (default)  Fits     demo-gpu-us-east-1a
	// ec2/L-DB2E81BA (G and VT on-demand vCPUs)  72    16      64               Short    demo-gpu-us-east-1a
	//
	// ec2/L-DB2E81BA (G and VT on-demand vCPUs): 72 needed, 16 in use, limit 64; raise it to at least 88
}

// An operator checks only the increase, as the cloud's usage has the live machines already.
func ExampleReport_Condition() {
	live := quota.MachineInfo{Name: "worker", Platform: configv1.AWSPlatformType, InstanceType: "m6i.xlarge", Replicas: 3}
	wanted := live
	wanted.Replicas = 5

	report := quota.Check([]quota.MachineInfo{wanted}, []quota.Limit{{Quota: "ec2/L-1216C47A", Max: 32, InUse: 24}}, quota.Options{
		InstanceTypes: []machineset.InstanceType{{Name: "m6i.xlarge", VCPUs: 4}},
		Running:       []quota.MachineInfo{live},
	})
	condition := report.Condition()
	fmt.Println(condition.Type, condition.Status, condition.Reason)
	fmt.Println(condition.Message)
	// Output:
	// WithinQuota True NearLimit
	// ec2/L-1216C47A (Standard on-demand vCPUs): 8 needed, 24 in use, limit 32; 0 would be left
}

func ExampleHeadroom() {
	pool := []quota.MachineInfo{{Name: "worker", Platform: configv1.AzurePlatformType, InstanceType: "Standard_D8s_v5", Replicas: 3}}
	sizes := []machineset.InstanceType{{Name: "Standard_D8s_v5", VCPUs: 8, Family: "standardDSv5Family"}}
	limits := []quota.Limit{
		{Quota: "cores", Max: 350, InUse: 48},
		{Quota: "standardDSv5Family", Max: 100, InUse: 48},
		{Quota: "virtualMachines", Max: 25000, InUse: 6},
	}
	fmt.Println(quota.Headroom(pool, limits, quota.Options{InstanceTypes: sizes}).Message)
	// Output: room for 6 more, limited by standardDSv5Family
}
