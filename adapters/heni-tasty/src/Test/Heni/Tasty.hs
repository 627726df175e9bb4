{-# LANGUAGE CPP #-}

-- | Runs a Tasty suite so that Heni can tell which tests failed.
module Test.Heni.Tasty (heniMain, heniMainWithIngredients, heniProperty) where

import Control.Concurrent.STM (TVar, atomically, readTVar, retry)
import Control.Exception
import Control.Monad (when, zipWithM_)
import qualified Data.IntMap as IntMap
import Data.List (isPrefixOf)
import System.Exit (exitFailure, exitSuccess)
import Test.Heni.Attempt
import Test.Heni.Evidence
import Test.Heni.Property
import Test.QuickCheck (Args, Testable)
import Test.Tasty (defaultIngredients)
import Test.Tasty.Ingredients (composeReporters)
import Test.Tasty.Options (OptionSet, changeOption, lookupOption)
import Test.Tasty.Patterns.Types (Expr (And))
import Test.Tasty.Runners hiding (Outcome)

-- | Replaces 'Test.Tasty.defaultMain', and is just that outside an attempt.
heniMain :: TestTree -> IO ()
heniMain = heniMainWithIngredients defaultIngredients

-- | Replaces 'defaultMainWithIngredients'. Inside an attempt the ingredients' options are accepted, but only the
-- console reporter runs: another ingredient could filter, repeat or cut short the tests.
heniMainWithIngredients :: [Ingredient] -> TestTree -> IO ()
heniMainWithIngredients ingredients tree =
  currentAttempt >>= maybe (defaultMainWithIngredients ingredients tree) (runAttempt ingredients tree)

-- | Checks one QuickCheck property so that Heni can replay its failure. The first argument is the ID of the test:
--
-- > testGroup "suite" [testCase "property" (heniProperty "suite/property" stdArgs prop)]
heniProperty :: Testable prop => TestId -> Args -> prop -> IO ()
heniProperty name args prop = checkProperty name args prop >>= mapM_ throwIO

runAttempt :: [Ingredient] -> TestTree -> Attempt -> IO ()
runAttempt ingredients wholeTree attempt = do
  installSignalHandlers
  options <- parseOptions ingredients wholeTree
  when (lookupOption options == ListTests True) $ refuse attempt "--list-tests runs no test. Remove it from the command."
  tree <- (`narrow` wholeTree) <$> readSelector attempt
  let selected = selectedIds options tree
  passed <- withEvidence attempt ("heni-tasty/0.1.0.0 tasty/" ++ VERSION_tasty) selected $ \evidence -> do
    let reporters = composeReporters (reporter evidence selected) consoleTestReporter
    sequence (tryIngredients [reporters] options (watchResources evidence tree))
  if passed == Just True then exitSuccess else exitFailure

readSelector :: Attempt -> IO TestPattern
readSelector attempt = lookupText "HENI_SELECTOR" >>= maybe (pure noPattern) parse
  where
    parse text = maybe (refuse attempt ("The selector is not a Tasty pattern: " ++ text)) pure (parseTestPattern text)

-- | Intersects the selector with the command's pattern, and with any that the tree sets for itself.
narrow :: TestPattern -> TestTree -> TestTree
narrow (TestPattern Nothing) = id
narrow (TestPattern (Just selector)) = PlusTestOptions intersect . everywhere afterOptions
  where
    intersect = changeOption $ \(TestPattern own) -> TestPattern (Just (maybe selector (And selector) own))
    afterOptions (PlusTestOptions change tree) = PlusTestOptions (intersect . change) tree
    afterOptions tree = tree

-- | In the order of the 'StatusMap'.
selectedIds :: OptionSet -> TestTree -> [TestId]
selectedIds options = map testId . foldTestTree trivialFold {foldSingle = single, foldGroup = group} options
  where
    single _ name _ = [[name]]
#if MIN_VERSION_tasty(1,5,0)
    group _ name = map (name :) . concat
#else
    group _ name = map (name :)
#endif

reporter :: Evidence -> [TestId] -> Ingredient
reporter evidence selected = TestReporter [] $ \_ _ -> Just $ \statuses -> do
  zipWithM_ (\name status -> finished status >>= recordOutcome evidence name . outcomeOf) selected (IntMap.elems statuses)
  pure (\_ -> all resultSuccessful <$> mapM finished statuses)

finished :: TVar Status -> IO Result
finished status = atomically (readTVar status >>= done)
  where
    done (Done result) = pure result
    done _ = retry

outcomeOf :: Result -> Outcome
outcomeOf result = case resultOutcome result of
  Success
    -- Tasty has no outcome for a test that is turned off; this is how tasty-expected-failure marks one.
    | "IGNORED" `isPrefixOf` resultShortDescription result -> Skipped
    | otherwise -> Passed
  Failure TestDepFailed -> Skipped
  Failure (TestTimedOut _) -> TimedOut
  Failure (TestThrewException thrown)
    | Just (ResourceFailure message) <- fromException thrown -> SetupFailed message
    | Just (PropertyFailed _ _ (Just replay)) <- fromException thrown -> Falsified replay
    | Just (ReplayRefused _) <- fromException thrown -> Skipped
  Failure _ -> Failed

newtype ResourceFailure = ResourceFailure String

instance Show ResourceFailure where
  show (ResourceFailure message) = message

instance Exception ResourceFailure

-- | Tasty reports a resource's exception as a test's own, and drops that of a release if the test threw too.
watchResources :: Evidence -> TestTree -> TestTree
watchResources evidence = everywhere watch
  where
    watch (WithResource (ResourceSpec acquire release) tests) =
      WithResource (ResourceSpec (acquire `orElse` acquireFailed) (\value -> release value `orElse` releaseFailed)) tests
    watch tree = tree
    acquireFailed cause = throwIO (ResourceFailure ("A resource could not be acquired: " ++ displayException cause))
    releaseFailed cause = do
      recordSetupError evidence ("A resource could not be released: " ++ displayException cause)
      throwIO cause

-- | Lets the exceptions pass with which Tasty stops a run.
orElse :: IO a -> (SomeException -> IO a) -> IO a
orElse action handler = action `catch` \thrown -> if stopsRun thrown then throwIO thrown else handler thrown
  where
    stopsRun thrown
      | Just (SignalException _) <- fromException thrown = True
      | Just cause <- fromException thrown = cause `notElem` [StackOverflow, HeapOverflow]
      | Just (SomeAsyncException _) <- fromException thrown = True
      | otherwise = False

-- | Rewrites every node, children first.
everywhere :: (TestTree -> TestTree) -> TestTree -> TestTree
everywhere rewrite = go
  where
    go tree = rewrite $ case tree of
      SingleTest {} -> tree
      TestGroup name trees -> TestGroup name (map go trees)
      PlusTestOptions change inner -> PlusTestOptions change (go inner)
      WithResource resource inner -> WithResource resource (go . inner)
      AskOptions inner -> AskOptions (go . inner)
      After kind dependency inner -> After kind dependency (go inner)
