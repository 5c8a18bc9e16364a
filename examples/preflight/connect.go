package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/cloud"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/gophercloud/gophercloud/v2/openstack/config"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	configv1 "github.com/openshift/api/config/v1"
	"golang.org/x/oauth2"
	compute "google.golang.org/api/compute/v1"
	"google.golang.org/api/option"
	serviceusage "google.golang.org/api/serviceusage/v1beta1"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/client/azureclient"
	"github.com/poolwright/poolwright/client/gcpclient"
	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/machineset/azure"
)

// An operator would use config.LoadDefaultConfig and azidentity. This program reads
// the environment, so that those modules are not required of all who import the library.

func connectToAWS(region, endpoint string) (awsclient.Client, error) {
	keys := aws.Credentials{
		AccessKeyID:     os.Getenv("AWS_ACCESS_KEY_ID"),
		SecretAccessKey: os.Getenv("AWS_SECRET_ACCESS_KEY"),
		SessionToken:    os.Getenv("AWS_SESSION_TOKEN"),
	}
	if !keys.HasKeys() {
		return awsclient.Client{}, errors.New("set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; -h says how")
	}
	settings := aws.Config{Region: region, Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) { return keys, nil })}
	if endpoint != "" {
		settings.BaseEndpoint = &endpoint
	}
	return awsclient.New(settings), nil
}

var azureClouds = map[configv1.AzureCloudEnvironment]cloud.Configuration{
	configv1.AzurePublicCloud:       cloud.AzurePublic,
	configv1.AzureUSGovernmentCloud: cloud.AzureGovernment,
	configv1.AzureChinaCloud:        cloud.AzureChina,
}

// azureTransport is the SDK's own unless a test sets it.
var azureTransport policy.Transporter

func connectToAzure(cluster azure.Cluster, endpoint string) (azureclient.Client, error) {
	token := accessToken(os.Getenv("AZURE_ACCESS_TOKEN"))
	if token == "" || cluster.SubscriptionID == "" {
		return azureclient.Client{}, errors.New("set AZURE_ACCESS_TOKEN and pass -subscription; -h says how")
	}
	options := &arm.ClientOptions{DisableRPRegistration: true, ClientOptions: policy.ClientOptions{Transport: azureTransport}}
	if endpoint != "" {
		options.Cloud.Services = map[cloud.ServiceName]cloud.ServiceConfiguration{cloud.ResourceManager: {Endpoint: endpoint, Audience: endpoint}}
	} else if known, ok := azureClouds[cmp.Or(cluster.CloudName, configv1.AzurePublicCloud)]; ok {
		options.Cloud = known
	} else {
		return azureclient.Client{}, fmt.Errorf("pass the Resource Manager URL of %s with -endpoint", cluster.CloudName)
	}
	return azureclient.New(cluster.SubscriptionID, token, options)
}

type accessToken string

func (t accessToken) GetToken(context.Context, policy.TokenRequestOptions) (azcore.AccessToken, error) {
	return azcore.AccessToken{Token: string(t), ExpiresOn: time.Now().Add(time.Hour)}, nil
}

// connectToGCP gives the services an HTTP client, without which they would search for credentials.
func connectToGCP(ctx context.Context, endpoint string) (client gcpclient.Client, err error) {
	token := os.Getenv("CLOUDSDK_AUTH_ACCESS_TOKEN")
	if token == "" {
		return client, errors.New("set CLOUDSDK_AUTH_ACCESS_TOKEN; -h says how")
	}
	withToken := option.WithHTTPClient(oauth2.NewClient(ctx, oauth2.StaticTokenSource(&oauth2.Token{AccessToken: token})))
	at := func(own string) string { return strings.TrimSuffix(cmp.Or(endpoint, own), "/") }
	if client.Compute, err = compute.NewService(ctx, withToken, option.WithEndpoint(at("https://compute.googleapis.com")+"/compute/v1/")); err != nil {
		return client, err
	}
	client.ServiceUsage, err = serviceusage.NewService(ctx, withToken, option.WithEndpoint(at("https://serviceusage.googleapis.com")+"/"))
	return client, err
}

func connectToOpenStack(ctx context.Context, name, endpoint string) (openstackclient.Client, error) {
	if name = cmp.Or(name, os.Getenv("OS_CLOUD")); name == "" || endpoint != "" {
		return openstackclient.Client{}, errors.New("OpenStack is reached through clouds.yaml; pass -cloud, and no -endpoint")
	}
	auth, catalog, tlsConfig, err := clouds.Parse(clouds.WithCloudName(name))
	if err != nil {
		return openstackclient.Client{}, err
	}
	provider, err := config.NewProviderClient(ctx, auth, config.WithTLSConfig(tlsConfig))
	if err != nil {
		return openstackclient.Client{}, fmt.Errorf("logging in to cloud %q: %w", name, err)
	}
	return openstackclient.New(provider, catalog)
}
