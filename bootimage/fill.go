package bootimage

import (
	"reflect"

	"github.com/poolwright/poolwright/machineset"
)

// A Provider can say which image it needs, and take one. platform.Provider is one, for every cloud.
type Provider[Self any] interface {
	ImageQuery(machineset.Pool) machineset.ImageQuery
	WithImage(machineset.Image) Self
}

// Fill returns the provider with the image that [Resolve] finds for the pool. A
// provider that has an image, or whose pool names one, is returned as it is; so
// is any provider after an error.
func Fill[P Provider[P]](streams *Streams, pool machineset.Pool, provider P, options ResolveOptions) (P, error) {
	if value := reflect.ValueOf(provider); !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return provider, machineset.ErrNoProvider
	}
	resolved, err := Resolve(streams, provider.ImageQuery(pool), options)
	if err != nil || resolved.Source == SourcePool {
		return provider, err
	}
	return provider.WithImage(resolved.Image), nil
}
